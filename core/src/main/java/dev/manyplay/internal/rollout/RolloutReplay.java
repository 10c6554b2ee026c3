package dev.manyplay.internal.rollout;

import dev.manyplay.internal.compiler.LoopLimitException;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.engine.BareException;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.schedule.UnitFailure;
import dev.manyplay.internal.state.GraphCopier;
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
    try {
      batch.kernel().runOnHost(lane, lane + 1, input, tallies);
      return null;
    } catch (VirtualMachineError | LinkageError e) {
      throw e;
    } catch (Throwable e) {
      return e;
    }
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
        Throwable real = thrown instanceof LoopLimitException ? thrown : own(batch, input, thrown);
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

  /** Repeats a failing rollout on the user's own classes, of which the runner has only copies. */
  private static Throwable own(Snapshot batch, int[] input, Throwable ofCopies) {
    Simulator simulator = new Simulator(GraphCopier.copyState(batch.kernel().prototype()));
    try {
      RolloutKernels.play(
          0, new RolloutKernels.Workspace(simulator), input, new long[batch.tallyLength()]);
    } catch (Throwable e) {
      return BareException.is(e) ? inDetail(batch, input, e) : e;
    }
    return ofCopies;
  }

  private static Throwable inDetail(Snapshot batch, int[] input, Throwable bare) {
    JvmKernel.Runner cold = batch.kernel().newColdRunner();
    try {
      cold.run(0, 1, new Object[] {input, new long[batch.tallyLength()]});
    } catch (RuntimeException detailed) {
      return detailed;
    }
    return BareException.renew(bare);
  }
}
