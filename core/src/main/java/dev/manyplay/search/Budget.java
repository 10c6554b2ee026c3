package dev.manyplay.search;

import dev.manyplay.internal.engine.Arguments;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What one search may spend, in place of its strategy's budget. Immutable. */
public final class Budget {
  private final @Nullable Duration time;
  private final long rollouts;

  private Budget(@Nullable Duration time, long rollouts) {
    this.time = time;
    this.rollouts = rollouts;
  }

  /** Returns a budget of time from the call, from 1 us to a day. */
  public static Budget ofTime(Duration time) {
    Arguments.checkSearchTime(time);
    return new Budget(time, 0);
  }

  public static Budget ofRollouts(long rollouts) {
    Arguments.checkRange("rollouts", rollouts, 1, Long.MAX_VALUE);
    return new Budget(null, rollouts);
  }

  /** Returns a budget that ends with whichever is spent first. */
  public static Budget of(Duration time, long rollouts) {
    return new Budget(ofTime(time).time, ofRollouts(rollouts).rollouts);
  }

  public Optional<Duration> time() {
    return Optional.ofNullable(time);
  }

  public OptionalLong rollouts() {
    return rollouts == 0 ? OptionalLong.empty() : OptionalLong.of(rollouts);
  }

  @Override
  public String toString() {
    return time == null
        ? rollouts + " rollouts"
        : time + (rollouts == 0 ? "" : " or " + rollouts + " rollouts");
  }
}
