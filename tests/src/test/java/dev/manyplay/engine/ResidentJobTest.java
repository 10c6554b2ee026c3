package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.failures;
import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.DeviceGroup;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.schedule.ResidentJob;
import dev.manyplay.internal.schedule.ResidentRunner;
import dev.manyplay.internal.schedule.Scheduler;
import dev.manyplay.internal.schedule.SelfTest;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A job on the one best device, whose every step depends on its number and on all before it. */
@Timeout(120)
class ResidentJobTest {
  private static final int LANES = 3;
  private static final int STEP = LaunchProof.WORDS;
  private static final int CHECKPOINT_STEPS = 8;

  private final FakeDevice small = FakeDevice.cpu("small");
  private final FakeDevice large = FakeDevice.gpu("large");
  private int[] checkpoint = new int[LANES];

  /** The kernel of a step. */
  static final class Fold {
    private Fold() {}

    @Kernel
    public static void step(int lane, @FaultFlag int[] control, int[] state) {
      LaunchProof.sign(lane, control);
      state[lane] = 31 * state[lane] + control[STEP] + lane;
    }
  }

  @Test
  void restoresOnTheNextBestDeviceAndReplaysFromTheCheckpoint() {
    large.driver =
        (number, commands, honestly) -> {
          // The self-test, 8 steps, a checkpoint and 3 more steps have run.
          if (number == 13) {
            throw FakeDevice.failure(DeviceException.Reason.LOST);
          }
          return honestly.get();
        };
    Report report = run();
    assertThat(failures(report)).containsExactly("large lost");
    assertThat(report.devices()).extracting(Report.Share::work).containsExactly(12L, 11L);
  }

  @Test
  void aRaisedFaultFlagIsAWrongAnswer() {
    large.driver =
        (number, commands, honestly) -> {
          Timings timings = honestly.get();
          if (number == 2 && commands.get(commands.size() - 1) instanceof Command.Read read) {
            ((int[]) read.array())[0] = 1;
          }
          return timings;
        };
    assertThat(run().failures())
        .singleElement()
        .extracting(Report.Failure::message)
        .asString()
        .contains("faulted");
  }

  private Report run() {
    try (Engine engine =
        Engines.open(
            new Policy().with(next -> next.backOffNanos = Duration.ofHours(1).toNanos()),
            small,
            large)) {
      Scheduler scheduler = Wrappers.unwrap(engine).scheduler();
      Meter meter = scheduler.newMeter();
      try (ResidentRunner runner =
          new ResidentRunner(scheduler, 1, CHECKPOINT_STEPS, FoldJob::new)) {
        runner.step(20, meter);
        runner.checkpoint(meter);
      }
      int[] expected = new int[LANES];
      for (int step = 0; step < 20; step++) {
        for (int lane = 0; lane < LANES; lane++) {
          expected[lane] = 31 * expected[lane] + step + lane;
        }
      }
      assertThat(checkpoint).isEqualTo(expected);
      return meter.report();
    }
  }

  private final class FoldJob implements ResidentJob {
    private final KernelImage image =
        KernelCache.plain(Fold.class, "step", "", () -> new Object[0]);
    private final int[] control = new int[STEP + 1];
    private final DeviceGroup devices;
    private final int state;
    private final CommandList commands;

    FoldJob(DeviceGroup devices) {
      this.devices = devices;
      state = devices.call(0, device -> device.allocate(Kind.INT, LANES));
      commands =
          devices.call(
              0,
              device ->
                  new CommandList(device, device.allocate(Kind.INT, control.length), control));
      commands.write(state, 0, checkpoint, 0, LANES);
    }

    @Override
    public long step(long from, long most) {
      control[STEP] = (int) from;
      devices.call(
          1,
          device -> {
            int kernel =
                device.kernel(
                    image, () -> new SelfTest("fold", 2, new int[] {3, 0, 5}, new int[] {1, 2}));
            commands.launch(kernel, LANES, state);
            return commands.run();
          });
      return 1;
    }

    @Override
    public void checkpoint() {
      int[] read = new int[LANES];
      commands.read(state, 0, read, 0, LANES);
      devices.call(0, device -> commands.run());
      checkpoint = read;
    }
  }
}
