package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.batch;
import static dev.manyplay.engine.Fixtures.onJvm;
import static dev.manyplay.engine.Fixtures.prepare;
import static dev.manyplay.engine.Fixtures.until;
import static dev.manyplay.engine.Fixtures.work;
import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Results;
import dev.manyplay.Task;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import java.time.Duration;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Who gets the work. A slow device here is one that waits for the test, so no clock is asserted.
 */
@Timeout(120)
class BalancingTest {
  private static final Batch BATCH = batch(2, 50_000);
  private static final long CHECKSUM = onJvm(BATCH).checksum();
  private static final Policy PATIENT =
      new Policy().with(next -> next.deadlineNanos = Duration.ofHours(1).toNanos());

  private final FakeDevice fast = FakeDevice.cpu("fast");
  private final FakeDevice slow = FakeDevice.gpu("slow");
  private final Semaphore gate = new Semaphore(0);

  @Test
  void aDeviceThatIsStillBuildingHoldsUpNothing() {
    slow.onLoad = gate::acquireUninterruptibly;
    try (Engine engine = Engines.open(PATIENT, slow, fast)) {
      Results results = engine.rollouts(BATCH);
      gate.release(2);
      assertThat(work(results, "fast")).isEqualTo(100_000);
    }
  }

  @Test
  void aLaunchThatLagsIsRunAgainByAnIdleDevice() {
    try (Engine engine = Engines.open(PATIENT, slow, fast)) {
      prepare(engine, slow, fast);
      slow.driver =
          (number, commands, honestly) -> {
            gate.acquireUninterruptibly();
            return honestly.get();
          };
      fast.driver =
          (number, commands, honestly) -> {
            until(gate::hasQueuedThreads);
            return honestly.get();
          };
      Results results = engine.rollouts(BATCH);
      gate.release(1000);
      assertThat(results.checksum()).isEqualTo(CHECKSUM);
      assertThat(work(results, "fast")).isEqualTo(100_000);
      assertThat(results.report().failures()).isEmpty();
    }
  }

  @Test
  void aMismatchAfterTheBatchHasEndedIsNotHeldAgainstADevice() {
    try (Engine engine = Engines.open(PATIENT, slow, fast)) {
      prepare(engine, slow, fast);
      slow.driver =
          (number, commands, honestly) -> {
            gate.acquireUninterruptibly();
            return new Timings(1, 1);
          };
      fast.driver =
          (number, commands, honestly) -> {
            until(gate::hasQueuedThreads);
            return honestly.get();
          };
      engine.rollouts(BATCH);
      gate.release(1000);
      // This waits for the late launch to end.
      prepare(engine);
      assertThat(engine.prepare(new ConnectFour()).join().failures()).isEmpty();
    }
  }

  @Test
  void devicesRunAtTheSameTime() {
    try (Engine engine = Engines.open(PATIENT, slow, fast)) {
      prepare(engine, slow, fast);
      Phaser both = new Phaser(2);
      FakeDevice.Driver meeting =
          (number, commands, honestly) -> {
            if (number == 0) {
              both.arriveAndAwaitAdvance();
            }
            return honestly.get();
          };
      slow.driver = meeting;
      fast.driver = meeting;
      assertThat(engine.rollouts(BATCH).checksum()).isEqualTo(CHECKSUM);
    }
  }

  @Test
  void smallBatchesGoToTheDeviceThatAnswersSoonest() {
    delay(slow);
    try (Engine engine = Engines.open(PATIENT, slow, fast)) {
      until(() -> inARow(engine, "fast"));
    }
  }

  @Test
  void theBestDeviceIsNeverOneThatIsSlowerThanTheJvm() {
    delay(slow);
    try (Engine engine = Engines.open(PATIENT.with(next -> next.jvmRival = true), slow)) {
      until(() -> inARow(engine, "jvm"));
    }
    try (Engine engine = Engines.open(PATIENT, slow)) {
      assertThat(inARow(engine, "slow")).isTrue();
    }
  }

  @Test
  void aSmallBatchDoesNotWaitForALargeOne() {
    try (Engine engine = Engines.open(fast)) {
      Task<Results> endless = engine.submit(BATCH.rolloutsEach(1L << 60));
      until(() -> endless.progress() > 0);
      assertThat(engine.rollouts(BATCH).checksum()).isEqualTo(CHECKSUM);
      assertThat(endless).isNotDone();
    }
  }

  private static boolean inARow(Engine engine, String device) {
    for (int i = 0; i < 20; i++) {
      if (work(engine.rollouts(batch(1, 8)), device) != 8) {
        return false;
      }
    }
    return true;
  }

  private static void delay(FakeDevice device) {
    device.driver =
        (number, commands, honestly) -> {
          LockSupport.parkNanos(20_000_000);
          return honestly.get();
        };
  }
}
