package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.swarm.StandIn.Driver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SwarmFailoverTest {
  private static final int FRAMES = 12;
  private static long expected;

  @BeforeAll
  static void playWithoutFaults() {
    try (Engine engine = Crowds.jvm();
        Swarm swarm = Crowds.jam(engine, 0)) {
      expected = Crowds.gameLoop(swarm, FRAMES);
    }
  }

  @Test
  void aDeviceLostAtAnyCallCostsOnlyAReplay() {
    for (int others = 0; others <= 2; others += 2) {
      for (int at = 5; at < 30; at += 1 + at / 12) {
        int fatal = at;
        Driver dying =
            (call, session, commands) -> {
              if (call != fatal) {
                return session.execute(commands);
              }
              // A read that breaks off leaves rubbish in the host's array.
              for (Command command : commands) {
                if (command instanceof Command.Read read && read.array() instanceof float[] into) {
                  Arrays.fill(into, 7);
                }
              }
              throw new DeviceException(DeviceException.Reason.LOST, "unplugged");
            };
        assertSurvives(dying, others, "lost");
      }
    }
  }

  @Test
  void aLaunchThatNeverRanIsNoticed() {
    Random random = new Random(3);
    for (int trial = 0; trial < 10; trial++) {
      AtomicBoolean skipped = new AtomicBoolean();
      int from = 10 + trial / 2;
      Driver forgetful =
          (call, session, commands) -> {
            List<Command> kept = new ArrayList<>(commands);
            List<Command> launches =
                kept.stream().filter(Command.Launch.class::isInstance).toList();
            if (call >= from && !launches.isEmpty() && !skipped.getAndSet(true)) {
              kept.remove(launches.get(random.nextInt(launches.size())));
            }
            return session.execute(kept);
          };
      assertSurvives(forgetful, trial % 2, "wrong-answer");
    }
  }

  @Test
  void aDeviceThatRoundsWronglyFailsItsSelfTest() {
    Driver sloppy =
        (call, session, commands) -> {
          Timings timings = session.execute(commands);
          for (Command command : commands) {
            if (command instanceof Command.Read read && read.array() instanceof float[] into) {
              into[6] = Math.nextUp(into[6]);
            }
          }
          return timings;
        };
    assertSurvives(sloppy, 0, "wrong-answer");
  }

  @Test
  void aCrowdThatExceedsTheMemoryCapRunsOnTheJvm() {
    try (Engine engine =
            Crowds.engine(StandIn.honest(1), new Policy().with(next -> next.memoryCap = 90_000));
        Swarm swarm = Crowds.jam(engine, 0)) {
      assertThat(Crowds.gameLoop(swarm, FRAMES)).isEqualTo(expected);
      assertThat(swarm.report().failures()).anyMatch(f -> f.kind().equals("out-of-memory"));
    }
  }

  @Test
  @Tag("long")
  void aLongRunReplaysFromItsLastCheckpointAndTakesTheDeviceBack() {
    Driver dying =
        (call, session, commands) -> {
          if (call == 150) {
            throw new DeviceException(DeviceException.Reason.LOST, "unplugged");
          }
          return session.execute(commands);
        };
    List<StandIn> devices = List.of(new StandIn(0, Driver.HONEST), new StandIn(1, dying));
    try (Engine engine =
            Crowds.engine(
                devices, new Policy().with(next -> next.backOffNanos = Duration.ZERO.toNanos()));
        Engine plain = Crowds.jvm();
        Swarm swarm = Crowds.jam(engine, 0);
        Swarm reference = Crowds.jam(plain, 0)) {
      swarm.step(1300);
      reference.step(1300);
      assertThat(swarm.checksum()).isEqualTo(reference.checksum());
      assertThat(swarm.report().devices().stream().mapToLong(Report.Share::work).sum())
          .isBetween(1300L * Crowds.JAM_AGENTS, (1300L + 64) * Crowds.JAM_AGENTS);
      assertThat(devices.get(1).calls).hasValueGreaterThan(200);
    }
  }

  @Test
  void aSlowerDeviceGetsASmallerRegion() {
    List<StandIn> devices = List.of(new StandIn(0, costing(1)), new StandIn(1, costing(4)));
    try (Engine engine = Crowds.engine(devices);
        Swarm swarm = Swarm.builder().neighbourDistance(1).open(engine)) {
      for (int id = 0; id < 2000; id++) {
        swarm.add(id, 2 * id, 0, 0.5f, 1);
      }
      swarm.step(200);
      List<Report.Share> shares = swarm.report().devices();
      assertThat((double) shares.get(0).work() / shares.get(1).work()).isBetween(3.8, 4.1);
      assertThat(shares.get(0).kernelSeconds() / shares.get(1).kernelSeconds()).isBetween(0.9, 1.1);
    }
  }

  @Test
  void anInterruptLeavesTheSwarmUsable() {
    Thread caller = Thread.currentThread();
    Driver interrupting =
        (call, session, commands) -> {
          if (call == 12) {
            caller.interrupt();
          }
          return session.execute(commands);
        };
    try (Engine engine = Crowds.engine(List.of(new StandIn(0, interrupting)));
        Engine plain = Crowds.jvm();
        Swarm swarm = Crowds.jam(engine, 0);
        Swarm reference = Crowds.jam(plain, 0)) {
      assertThatThrownBy(() -> swarm.step(1_000_000)).isInstanceOf(CancellationException.class);
      assertThat(Thread.interrupted()).isTrue();
      swarm.step(3);
      reference.step((int) swarm.steps());
      assertThat(swarm.checksum()).isEqualTo(reference.checksum());
    }
  }

  @Test
  void closingFreesEveryBuffer() {
    List<StandIn> devices = StandIn.honest(2);
    try (Engine engine = Crowds.engine(devices)) {
      try (Swarm swarm = Crowds.jam(engine, 0)) {
        Crowds.gameLoop(swarm, FRAMES);
        assertThat(devices).allMatch(device -> device.liveBuffers.get() > 0);
      }
      await().until(() -> devices.stream().allMatch(device -> device.liveBuffers.get() == 0));
    }
  }

  /** Reports a kernel time in proportion to the agents that the control block counts as moved. */
  private static Driver costing(int microsPerAgent) {
    return (call, session, commands) -> {
      session.execute(commands);
      long moved = 0;
      if (commands.get(commands.size() - 1) instanceof Command.Read read
          && read.array() instanceof int[] control
          && control.length == Control.WORDS) {
        moved = Arrays.stream(control, Control.MOVED, Control.WORDS).sum();
      }
      return new Timings(1 + 1000L * microsPerAgent * moved, 0);
    };
  }

  private static void assertSurvives(Driver faulty, int others, String kind) {
    List<StandIn> devices = new ArrayList<>(StandIn.honest(others));
    devices.add(others / 2, new StandIn(9, faulty));
    try (Engine engine = Crowds.engine(devices);
        Swarm swarm = Crowds.jam(engine, 0)) {
      assertThat(Crowds.gameLoop(swarm, FRAMES)).isEqualTo(expected);
      assertThat(swarm.report().failures())
          .isNotEmpty()
          .allMatch(failure -> failure.device().equals("stand-in:9"))
          .anyMatch(failure -> failure.kind().equals(kind));
    }
  }
}
