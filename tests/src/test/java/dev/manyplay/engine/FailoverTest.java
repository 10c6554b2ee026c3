package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.TALLY;
import static dev.manyplay.engine.Fixtures.batch;
import static dev.manyplay.engine.Fixtures.failures;
import static dev.manyplay.engine.Fixtures.onJvm;
import static dev.manyplay.engine.Fixtures.prepare;
import static dev.manyplay.engine.Fixtures.until;
import static dev.manyplay.engine.Fixtures.work;
import static dev.manyplay.testing.FakeDevice.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Results;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever a device does, the batch has the same bits, and the report says what happened. */
@Timeout(120)
class FailoverTest {
  private static final long UNITS = 3 * 20_000;
  private static final Batch BATCH = batch(3, 20_000);
  private static final long CHECKSUM = onJvm(BATCH).checksum();

  /** Round-robin makes sure that the faulty device gets work, and it never comes back. */
  private static final Policy STRICT =
      new Policy()
          .with(next -> next.roundRobin = true)
          .with(next -> next.backOffNanos = Duration.ofHours(1).toNanos());

  private final FakeDevice bad = FakeDevice.gpu("bad");
  private final FakeDevice good = FakeDevice.cpu("good");

  @Test
  void aLostDevicesWorkMovesToTheOthersAndWhatItDidCounts() {
    try (Engine engine = Engines.open(STRICT, bad, good)) {
      prepare(engine, bad);
      failFrom(2, Reason.LOST);
      Results results = play(engine, "bad lost");
      assertThat(work(results, "bad")).isPositive().isLessThan(UNITS / 2);
      assertThat(work(results, "jvm")).isZero();
      assertThat(work(play(engine, "bad lost"), "good")).isEqualTo(UNITS);
    }
    assertThat(bad.handles).hasValue(0);
  }

  @Test
  void theJvmIsTheLastResort() {
    bad.onOpen =
        () -> {
          throw failure(Reason.OUT_OF_MEMORY);
        };
    good.driver =
        (number, commands, honestly) -> {
          throw new UnsatisfiedLinkError("a backend's own bug");
        };
    try (Engine engine = Engines.open(STRICT, bad, good)) {
      assertThat(work(play(engine, "bad out-of-memory", "good lost"), "jvm")).isEqualTo(UNITS);
    }
  }

  @ParameterizedTest
  @CsvSource({"BUILD_FAILED, build-failed", "UNSUPPORTED, unsupported"})
  void aKernelThatCannotBeBuiltLeavesTheDeviceToOthers(Reason reason, String kind) {
    bad.onLoad =
        () -> {
          throw failure(reason);
        };
    try (Engine engine = Engines.open(STRICT, bad)) {
      play(engine, "bad " + kind);
      play(engine, "bad " + kind);
      assertThat(bad.loads).hasValue(1);
      bad.onLoad = () -> {};
      Results other = engine.rollouts(Batch.of(new Minefield(Minefield.SAFE, 1)));
      assertThat(other.report().failures()).isEmpty();
      assertThat(work(other, "bad")).isEqualTo(1);
    }
  }

  @Test
  void aDeviceThatFailsItsSelfTestGetsNoWork() {
    lieFrom(0);
    try (Engine engine = Engines.open(STRICT, bad, good)) {
      Results results = play(engine, "bad wrong-answer");
      assertThat(results.report().failures().get(0).message()).contains("self-test");
      assertThat(bad.executes).hasValue(1);
    }
  }

  @Test
  void aKernelThatFailsItsSelfTestIsBuiltAnotherWay() {
    lieFrom(0);
    bad.demotes = true;
    try (Engine engine = Engines.open(STRICT, bad)) {
      assertThat(play(engine).report().devices())
          .singleElement()
          .satisfies(share -> assertThat(share.compiler()).isEqualTo("demoted"));
    }
  }

  @Test
  void runningOutOfMemoryHalvesTheShardFirst() {
    bad.freeBytes = 20_000;
    try (Engine engine = Engines.open(STRICT, bad)) {
      assertThat(work(play(engine, "bad out-of-memory"), "bad")).isEqualTo(UNITS);
      bad.freeBytes = 10;
      assertThat(work(play(engine, "bad out-of-memory"), "jvm")).isEqualTo(UNITS);
    }
  }

  @Test
  void aMemoryCapTooSmallForAnyWorkIsReported() {
    try (Engine engine = Engines.open(STRICT.with(next -> next.memoryCap = 100), bad)) {
      assertThat(play(engine, "bad out-of-memory").report().failures().get(0).message())
          .contains("memory cap of 100 bytes");
    }
    assertThat(bad.peakBytes).hasValueLessThanOrEqualTo(100);
  }

  @Test
  void aLaunchThatNeverRanIsNoticed() {
    try (Engine engine = Engines.open(STRICT.with(next -> next.spotCheckShare = 0), bad)) {
      prepare(engine);
      // The same batch has just left perfect tallies in the buffers.
      Batch small = batch(1, 16);
      long checksum = engine.rollouts(small).checksum();
      bad.driver = (number, commands, honestly) -> new Timings(1, 1);
      Results results = engine.rollouts(small);
      assertThat(results.checksum()).isEqualTo(checksum);
      assertThat(failures(results.report())).containsExactly("bad wrong-answer");
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 20000", "60000, 1", "600, 100"})
  void aDeviceThatStartsToLieHasItsWholeShareDoneAgain(int positions, int each) {
    Batch batch = batch(positions, each);
    try (Engine engine = Engines.open(STRICT.with(next -> next.spotCheckShare = 1e9), bad, good)) {
      prepare(engine, bad);
      bad.executes.set(-selfTestsToCome(each));
      lieFrom(2);
      Results results = engine.rollouts(batch);
      assertThat(results.checksum()).isEqualTo(onJvm(batch).checksum());
      assertThat(failures(results.report())).containsExactly("bad wrong-answer");
      assertThat(work(results, "bad")).isZero();
      assertThat(work(results, "good")).isEqualTo(UNITS);
    }
  }

  /** Many positions of one rollout need a kernel that preparing the game does not build. */
  private static int selfTestsToCome(int each) {
    return each == 1 ? 1 : 0;
  }

  /** The lies slip past the spot checks, so only taking the share back can undo them. */
  @ParameterizedTest
  @CsvSource({"3, 20000", "60000, 1"})
  void uncheckedLiesAreUndoneOnceTheDeviceIsCaught(int positions, int each) {
    Batch batch = batch(positions, each);
    Policy policy =
        STRICT
            .with(next -> next.spotCheckShare = 0)
            .with(next -> next.launchNanos = Duration.ofMillis(1).toNanos());
    try (Engine engine = Engines.open(policy, bad)) {
      prepare(engine, bad);
      bad.executes.set(-selfTestsToCome(each));
      bad.driver =
          (number, commands, honestly) -> {
            Timings timings = number < 4 ? honestly.get() : new Timings(1, 1);
            if (number > 0) {
              FakeDevice.corrupt(commands, TALLY);
            }
            return timings;
          };
      Results results = engine.rollouts(batch);
      assertThat(bad.executes).hasValue(5);
      assertThat(results.checksum()).isEqualTo(onJvm(batch).checksum());
      assertThat(work(results, "jvm")).isEqualTo(UNITS);
    }
  }

  @Test
  void impossibleTotalsNeedNoSpotCheck() {
    try (Engine engine = Engines.open(STRICT.with(next -> next.spotCheckShare = 0), bad)) {
      prepare(engine, bad);
      bad.driver =
          (number, commands, honestly) -> {
            Timings timings = honestly.get();
            if (number > 0 && commands.get(commands.size() - 1) instanceof Command.Read read) {
              ((long[]) read.array())[TALLY - 1] += 1L << 50;
            }
            return timings;
          };
      assertThat(play(engine, "bad wrong-answer").report().failures().get(0).message())
          .contains("impossible");
    }
  }

  @Test
  void aHungDeviceIsLeftBehindEvenIfItIgnoresInterrupts() {
    Semaphore stuck = new Semaphore(0);
    Policy policy = STRICT.with(next -> next.deadlineNanos = Duration.ofMillis(500).toNanos());
    try (Engine engine = Engines.open(policy, bad)) {
      prepare(engine, bad);
      bad.driver =
          (number, commands, honestly) -> {
            stuck.acquireUninterruptibly();
            return honestly.get();
          };
      assertThat(work(play(engine, "bad hung"), "jvm")).isEqualTo(UNITS);
    }
    stuck.release();
    until(() -> bad.handles.get() == 0);
  }

  @Test
  void aFailedDeviceComesBackAfterItsBackOff() {
    try (Engine engine =
        Engines.open(
            STRICT.with(next -> next.backOffNanos = Duration.ofMillis(20).toNanos()), bad)) {
      prepare(engine, bad);
      failFrom(0, Reason.LOST);
      play(engine, "bad lost");
      failFrom(Integer.MAX_VALUE, Reason.LOST);
      until(() -> engine.rollouts(BATCH).report().failures().isEmpty());
      assertThat(work(play(engine), "bad")).isEqualTo(UNITS);
      assertThat(bad.opens).hasValueGreaterThan(1);
    }
  }

  private void failFrom(int first, Reason reason) {
    bad.driver =
        (number, commands, honestly) -> {
          if (number >= first) {
            throw failure(reason);
          }
          return honestly.get();
        };
  }

  private void lieFrom(int first) {
    bad.driver =
        (number, commands, honestly) -> {
          Timings timings = honestly.get();
          if (number >= first) {
            FakeDevice.corrupt(commands, TALLY);
          }
          return timings;
        };
  }

  private static Results play(Engine engine, String... expectedFailures) {
    Results results = engine.rollouts(BATCH);
    assertThat(results.checksum()).isEqualTo(CHECKSUM);
    assertThat(work(results)).isEqualTo(UNITS);
    assertThat(failures(results.report())).containsExactlyInAnyOrder(expectedFailures);
    return results;
  }
}
