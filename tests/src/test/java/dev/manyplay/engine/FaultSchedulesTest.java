package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.TALLY;
import static dev.manyplay.engine.Fixtures.batch;
import static dev.manyplay.engine.Fixtures.until;
import static dev.manyplay.engine.Fixtures.work;
import static dev.manyplay.testing.FakeDevice.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Results;
import dev.manyplay.Task;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Seeded schedules of every kind of fault, on one to four devices, under two batches at once. */
class FaultSchedulesTest {
  private static final int SCHEDULES = Integer.getInteger("schedules", 1000);
  private static final List<Batch> BATCHES =
      List.of(batch(1, 1), batch(1, 3001), batch(3, 701), batch(61, 29), batch(1499, 1));
  private static final List<Results> EXPECTED = BATCHES.stream().map(Fixtures::onJvm).toList();

  private final Set<String> kindsSeen = new HashSet<>();

  @Test
  @Timeout(600)
  @Tag("long")
  void everyScheduleEndsWithTheFaultFreeChecksum() {
    for (int seed = 0; seed < SCHEDULES; seed++) {
      run(seed);
    }
    assertThat(kindsSeen)
        .containsExactlyInAnyOrder(
            "out-of-memory", "unsupported", "build-failed", "lost", "hung", "wrong-answer");
  }

  private void run(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<FakeDevice> devices = new ArrayList<>();
    for (int count = 1 + random.nextInt(4); devices.size() < count; ) {
      devices.add(faulty("device" + devices.size(), random.split()));
    }
    // Sampling is certain to catch a lie only if every launch is checked.
    Policy policy =
        new Policy()
            .with(next -> next.roundRobin = random.nextBoolean())
            .with(
                next -> {
                  next.launchNanos = Duration.ofNanos(100_000L << random.nextInt(6)).toNanos();
                  next.deadlineNanos = Duration.ofMillis(12).toNanos();
                })
            .with(
                next ->
                    next.backOffNanos = Duration.ofNanos(10_000L << random.nextInt(12)).toNanos())
            .with(next -> next.spotCheckShare = 1e9);
    int first = random.nextInt(BATCHES.size());
    int second = random.nextInt(BATCHES.size());
    try (Engine engine = Engines.open(policy, devices)) {
      Task<Results> background = engine.submit(BATCHES.get(first));
      check(seed, engine.rollouts(BATCHES.get(second)), EXPECTED.get(second));
      check(seed, background.join(), EXPECTED.get(first));
    }
    until(() -> devices.stream().allMatch(device -> device.handles.get() == 0));
  }

  private void check(int seed, Results results, Results expected) {
    assertThat(results.checksum())
        .as("schedule %d: %s", seed, results.report())
        .isEqualTo(expected.checksum());
    assertThat(work(results)).as("schedule %d", seed).isEqualTo(work(expected));
    results.report().failures().forEach(failure -> kindsSeen.add(failure.kind()));
  }

  private static FakeDevice faulty(String id, SplittableRandom random) {
    FakeDevice device = random.nextBoolean() ? FakeDevice.gpu(id) : FakeDevice.cpu(id);
    device.freeBytes = random.nextInt(5) == 0 ? 500L << random.nextInt(8) : Long.MAX_VALUE;
    device.onOpen = () -> failSometimes(random, 12, Reason.LOST, Reason.OUT_OF_MEMORY);
    device.onLoad = () -> failSometimes(random, 16, Reason.BUILD_FAILED, Reason.UNSUPPORTED);
    int odds = 12 << random.nextInt(3);
    device.driver =
        (number, commands, honestly) -> {
          failSometimes(random, odds, Reason.LOST, Reason.OUT_OF_MEMORY);
          int fault = random.nextInt(4 * odds);
          if (fault == 0) {
            throw FakeDevice.hang();
          } else if (fault < 3) {
            return new Timings(1, 1);
          } else if (fault < 6) {
            LockSupport.parkNanos(random.nextInt(3_000_000));
          }
          Timings timings = honestly.get();
          if (fault >= 6 && fault < 9) {
            FakeDevice.corrupt(commands, TALLY);
          }
          failSometimes(random, 2 * odds, Reason.LOST, Reason.OUT_OF_MEMORY);
          return timings;
        };
    return device;
  }

  private static void failSometimes(SplittableRandom random, int odds, Reason... reasons) {
    if (random.nextInt(odds) == 0) {
      throw failure(reasons[random.nextInt(reasons.length)]);
    }
  }
}
