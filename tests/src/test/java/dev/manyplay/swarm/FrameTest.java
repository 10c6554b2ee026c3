package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import dev.manyplay.swarm.StandIn.Driver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a game's frame sends and reads, and that nothing is lost by sending so little. */
class FrameTest {
  private static final Policy ALWAYS_CHECK = new Policy().with(next -> next.spotCheckShare = 1e9);

  private static Swarm row(Engine engine, int agents) {
    Swarm swarm = Swarm.builder().neighbourDistance(1.5f).open(engine);
    for (int id = 0; id < agents; id++) {
      swarm.add(id, 1.25f * id, id % 3 * 0.1f, 0.5f, 1);
    }
    return swarm;
  }

  /** Edits traits in most frames, reads positions in some, and returns a hash of all it read. */
  private static long play(Swarm swarm, int frames, boolean copyBack) {
    Random random = new Random(2);
    long hash = 0;
    for (int frame = 0; frame < frames; frame++) {
      if (copyBack) {
        swarm.checksum();
      }
      for (int edit = frame % 5 * 3; edit > 0; edit--) {
        int id = random.nextInt(8) * (swarm.size() / 8);
        switch (random.nextInt(frame < 20 ? 2 : 4)) {
          case 0 -> swarm.setPreferredVelocity(id, random.nextFloat() - 0.5f, 0.1f);
          case 1 -> swarm.setTopSpeed(id, 2 * random.nextFloat());
          case 2 -> swarm.setGoal(id, 1.25f * id + random.nextInt(9), 0);
          default -> swarm.setPriority(id, random.nextInt(2));
        }
      }
      swarm.step(1 + frame % 3);
      if (frame % 7 < 4) {
        float[] velocities = new float[2 * swarm.size()];
        hash = 31 * hash + Arrays.hashCode(Crowds.positions(swarm));
        swarm.velocities(velocities);
        hash = 31 * hash + Arrays.hashCode(velocities) + Arrays.hashCode(Crowds.positions(swarm));
      }
    }
    return hash + swarm.checksum();
  }

  @Test
  void aFrameIsOneRoundTripThatMovesLittleButThePositions() {
    int agents = 40_000;
    AtomicLong words = new AtomicLong();
    StandIn device =
        new StandIn(
            0,
            (call, session, commands) -> {
              for (Command command : commands) {
                words.addAndGet(command instanceof Command.Read read ? read.count() : 0);
                words.addAndGet(command instanceof Command.Write write ? write.count() : 0);
              }
              session.execute(commands);
              return new Timings(1000, 0);
            });
    try (Engine engine = Crowds.engine(List.of(device));
        Swarm swarm = row(engine, agents)) {
      float[] xy = new float[2 * agents];
      for (int frame = 0; frame < 6; frame++) {
        words.set(0);
        device.calls.set(0);
        for (int id = frame; id < agents; id += 400) {
          swarm.setGoal(id, frame, 9);
        }
        swarm.step();
        swarm.positions(xy);
      }
      assertThat(device.calls).hasValue(1);
      assertThat(words).hasValue(2 * agents + 100 * (1 + Traits.WORDS) + 2 * Control.WORDS);
    }
  }

  @Test
  void manyPositionsComeInPiecesAndSurviveADeviceLostBetweenThem() {
    int agents = 400_000;
    AtomicLong fatal = new AtomicLong(-1);
    StandIn device =
        new StandIn(
            0,
            (call, session, commands) -> {
              dying((int) fatal.get()).execute(call, session, commands);
              return new Timings(1000, 0);
            });
    try (Engine engine = Crowds.engine(List.of(device));
        Swarm swarm = Swarm.builder().neighbours(0).neighbourDistance(1).timeStep(1).open(engine)) {
      float[] expected = new float[2 * agents];
      for (int id = 0; id < agents; id++) {
        expected[2 * id] = id;
        swarm.add(id, id, 0, 0.5f, 2);
        swarm.setPreferredVelocity(id, 0, 1);
      }
      for (int step = 1; step <= 2; step++) {
        swarm.step();
        for (int id = 0; id < agents; id++) {
          expected[2 * id + 1] = step;
        }
        // The second step has brought the first piece, so this is the last.
        fatal.set(step == 2 ? device.calls.get() : -1);
        assertArrayEquals(expected, Crowds.positions(swarm));
        assertThat(swarm.report().failures()).hasSize(step - 1);
      }
    }
  }

  @Test
  void aLostDeviceReplaysEditsFromACheckpointThatCameInSlices() {
    int agents = 160;
    int frames = 220;
    long expected;
    try (Engine engine = Crowds.jvm();
        Swarm swarm = row(engine, agents)) {
      expected = play(swarm, frames, true);
    }
    for (int others = 0; others < 2; others++) {
      for (int fatal : new int[] {25, 26, 27, 140, 250, 301}) {
        List<StandIn> devices = new ArrayList<>(StandIn.honest(others));
        devices.add(new StandIn(9, dying(fatal)));
        try (Engine engine = Crowds.engine(devices, ALWAYS_CHECK);
            Swarm swarm = row(engine, agents)) {
          assertThat(play(swarm, frames, false)).isEqualTo(expected);
          assertThat(swarm.report().failures()).isNotEmpty().allMatch(f -> f.kind().equals("lost"));
        }
      }
    }
  }

  @Test
  @Tag("long")
  void noStepReadsAWholeCheckpoint() {
    int agents = 20_000;
    AtomicLong largest = new AtomicLong();
    AtomicBoolean unplugged = new AtomicBoolean();
    Driver driver =
        (call, session, commands) -> {
          if (unplugged.get()) {
            throw new DeviceException(DeviceException.Reason.LOST, "unplugged");
          }
          for (Command command : commands) {
            largest.accumulateAndGet(
                command instanceof Command.Read read ? read.count() : 0, Math::max);
          }
          return session.execute(commands);
        };
    try (Engine engine = Crowds.engine(List.of(new StandIn(0, driver)));
        Swarm swarm =
            Swarm.builder().neighbours(0).neighbourDistance(0.1f).timeStep(0.125f).open(engine)) {
      for (int id = 0; id < agents; id++) {
        swarm.add(id, 0, id, 0.5f, 2);
        swarm.setPreferredVelocity(id, 1, 0);
      }
      swarm.step(270);
      assertThat(largest.get()).isLessThan(4L * agents);
      unplugged.set(true);
      float[] xy = Crowds.positions(swarm);
      for (int id = 0; id < agents; id++) {
        assertThat(new float[] {xy[2 * id], xy[2 * id + 1]}).isEqualTo(new float[] {270 / 8f, id});
      }
      long work = swarm.report().devices().stream().mapToLong(Report.Share::work).sum();
      assertThat(work / agents - 270).as("steps replayed").isBetween(90L, 110L);
    }
  }

  @Test
  void spotChecksPassAJamAndAPile() {
    for (int devices = 1; devices <= 2; devices++) {
      try (Engine engine = Crowds.engine(StandIn.honest(devices), ALWAYS_CHECK);
          Swarm swarm = Crowds.jam(engine, 0)) {
        Crowds.gameLoop(swarm, 20);
        assertThat(swarm.report().failures()).isEmpty();
        assertThat(swarm.report().devices()).allMatch(share -> share.spotChecks() >= 8);
      }
    }
    try (Engine engine = Crowds.engine(StandIn.honest(1), ALWAYS_CHECK);
        Swarm swarm = Swarm.builder().neighbourDistance(100).open(engine)) {
      for (int id = 0; id < 1600; id++) {
        swarm.add(id, id % 40, Math.floorDiv(id, 40), 0.45f, 1);
        swarm.setGoal(id, 0, 0);
      }
      for (int step = 0; step < 10; step++) {
        swarm.step();
      }
      assertThat(swarm.report().failures()).isEmpty();
      assertThat(swarm.report().devices().get(0).spotChecks()).isPositive();
    }
  }

  @Test
  void aDeviceThatStartsToStepWronglyIsFoundOut() {
    Driver drifting =
        (call, session, commands) -> {
          if (call > 20
              && commands.get(0) instanceof Command.Write write
              && write.array() instanceof int[] control) {
            int[] wrong = control.clone();
            wrong[Control.TIME_STEP] += 64;
            List<Command> changed = new ArrayList<>(commands);
            changed.set(0, new Command.Write(write.buffer(), 0, wrong, 0, wrong.length));
            return session.execute(changed);
          }
          return session.execute(commands);
        };
    try (Engine engine = Crowds.engine(List.of(new StandIn(0, drifting)), ALWAYS_CHECK);
        Engine plain = Crowds.jvm();
        Swarm swarm = Crowds.jam(engine, 0);
        Swarm reference = Crowds.jam(plain, 0)) {
      for (int step = 0; step < 60; step++) {
        swarm.step();
      }
      reference.step(60);
      assertThat(swarm.checksum()).isEqualTo(reference.checksum());
      assertThat(swarm.report().failures())
          .anyMatch(f -> f.message().contains("differs from its replay"));
    }
  }

  private static Driver dying(int fatal) {
    return (call, session, commands) -> {
      if (call == fatal) {
        throw new DeviceException(DeviceException.Reason.LOST, "unplugged");
      }
      return session.execute(commands);
    };
  }
}
