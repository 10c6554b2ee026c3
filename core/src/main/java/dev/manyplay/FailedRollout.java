package dev.manyplay;

import java.util.Arrays;
import java.util.Optional;

/**
 * Names the rollout in which a game's rules threw. The engine throws the rules' own exception, with
 * this among its suppressed exceptions.
 */
public final class FailedRollout extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int position;
  private final long key;
  private final long seed;
  private final long rollout;

  FailedRollout(int position, long key, long seed, long rollout) {
    super(
        "in position "
            + position
            + (key == position ? "" : " (key " + key + ")")
            + ", seed "
            + seed
            + ", rollout "
            + rollout,
        null,
        false,
        false);
    this.position = position;
    this.key = key;
    this.seed = seed;
    this.rollout = rollout;
  }

  /** Returns the rollout that threw an exception, if one did. */
  public static Optional<FailedRollout> of(Throwable thrown) {
    return Arrays.stream(thrown.getSuppressed())
        .filter(FailedRollout.class::isInstance)
        .map(FailedRollout.class::cast)
        .reduce((earlier, later) -> later);
  }

  /** Returns the index in the batch. */
  public int position() {
    return position;
  }

  public long key() {
    return key;
  }

  public long seed() {
    return seed;
  }

  /** Returns the number that {@link Batch#firstRollout} takes to play it again. */
  public long rollout() {
    return rollout;
  }
}
