package dev.manyplay.internal.rollout;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.engine.RuleExceptions;
import dev.manyplay.internal.schedule.UnitFailure;
import org.jspecify.annotations.Nullable;

/** Plays a few of a batch's rollouts again on the calling thread. */
final class RolloutReplay {
  private RolloutReplay() {}

  /** Returns the tally of one lane, or null if the rules throw in it. */
  static long @Nullable [] tally(Snapshot batch, LaunchShape lane, int nonce) {
    long[] tally = new long[batch.tallyLength()];
    int[] input = new LaunchInput(batch, lane, nonce, Bursts.WHOLE_PLAYOUT).joined();
    return thrown(batch, 0, input, tally) == null ? tally : null;
  }

  /** Runs one lane, and returns what it threw. */
  static @Nullable Throwable thrown(Snapshot batch, int lane, int[] input, long[] tallies) {
    return RuleExceptions.thrownBy(() -> batch.kernel().runOnHost(lane, lane + 1, input, tallies));
  }

  /** Finds out why a lane left no receipt: by the rules' fault, or else by the device's. */
  static RuntimeException explain(Snapshot batch, LaunchShape lane, Rollouts.Blame blame) {
    long[] tally = new long[batch.tallyLength()];
    int position = lane.position();
    for (long skipped = lane.skipped(); skipped < lane.skipped() + lane.rollouts(); skipped++) {
      int[] input =
          new LaunchInput(batch, LaunchShape.lane(position, skipped, 1), 1, Bursts.WHOLE_PLAYOUT)
              .joined();
      Throwable thrown = thrown(batch, 0, input, tally);
      if (thrown != null) {
        Throwable real =
            RuleExceptions.recover(
                batch.kernel(), thrown, on -> on.run(0, 1, new Object[] {input, tally}));
        real.addSuppressed(
            blame.of(position, batch.key(position), batch.seed, batch.firstRollout + skipped));
        return new UnitFailure(position * batch.rolloutsEach + skipped, real);
      }
    }
    return DeviceException.wrongAnswer(
        "a launch did not run, or reported a fault in position "
            + position
            + " that the JVM cannot reproduce");
  }
}
