package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.batch;
import static dev.manyplay.engine.Fixtures.libraryThreads;
import static dev.manyplay.engine.Fixtures.onJvm;
import static dev.manyplay.engine.Fixtures.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.manyplay.Batch;
import dev.manyplay.DeviceInfo;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Results;
import dev.manyplay.Sharding;
import dev.manyplay.Task;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.MultiDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Opening, sharing, cancelling and closing engines. */
@Tag(TestDevices.TAG)
@Timeout(180)
class LifecycleTest {
  private static final Batch SMALL = batch(3, 500);
  private static final Batch ENDLESS = batch(1, 1L << 60);
  private static final long CHECKSUM = onJvm(SMALL).checksum();

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void closingEndsEveryBatchAndThread(Adapter real) throws Exception {
    List<Thread> before = libraryThreads();
    FakeDevice device = new FakeDevice("counted", false, real.facts().lanes(), real);
    Engine engine = Engines.open(device);
    List<Task<Results>> tasks =
        IntStream.range(0, 40).mapToObj(i -> engine.submit(ENDLESS)).toList();
    FutureTask<Throwable> blocked =
        new FutureTask<>(() -> catchThrowable(() -> engine.rollouts(ENDLESS)));
    Thread caller = new Thread(blocked);
    caller.start();
    until(() -> tasks.get(0).progress() > 0 && caller.getState() == Thread.State.WAITING);
    engine.close();

    assertThat(libraryThreads()).isSubsetOf(before);
    assertThat(device.handles).hasValue(0);
    assertThat(tasks).allMatch(Task::isCancelled);
    assertThat(blocked.get()).isInstanceOf(CancellationException.class);
    assertThatIllegalStateException().isThrownBy(() -> engine.rollouts(Batch.of()));
    assertThatIllegalStateException().isThrownBy(() -> engine.submit(SMALL));
    engine.close();
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void anInterruptOrACancelStopsOneBatchOnly(Adapter real) throws Exception {
    FakeDevice device = new FakeDevice("counted", false, real.facts().lanes(), real);
    try (Engine engine = Engines.open(device)) {
      FutureTask<Boolean> blocked =
          new FutureTask<>(
              () ->
                  catchThrowable(() -> engine.rollouts(ENDLESS)) instanceof CancellationException
                      && Thread.interrupted());
      Thread caller = new Thread(blocked);
      caller.start();
      Task<Results> task = engine.submit(ENDLESS);
      until(() -> task.progress() > 0);
      caller.interrupt();
      assertThat(blocked.get()).isTrue();
      assertThat(task.cancel(false)).isTrue();

      // Once both have stopped, a batch of one launch is all that the device does.
      until(
          () -> {
            int executes = device.executes.get();
            IntStream.range(0, 5).forEach(i -> engine.rollouts(batch(1, 1)));
            return device.executes.get() == executes + 5;
          });
      assertThat(engine.rollouts(SMALL).checksum()).isEqualTo(CHECKSUM);
    }
  }

  @Test
  void anActionOnATaskMayCallAndCloseTheEngine() {
    Engine engine = Engine.open(Devices.jvm());
    CompletableFuture<Long> chained =
        engine
            .submit(batch(1, 100_000))
            .thenApply(
                first -> {
                  try (engine) {
                    return engine.rollouts(SMALL).checksum();
                  }
                });
    assertThat(chained.join()).isEqualTo(CHECKSUM);
  }

  @MultiDevice
  @Test
  void manyThreadsSwitchBetweenEnginesAndDevices() throws Exception {
    List<Engine> engines = new ArrayList<>();
    for (Adapter device : TestDevices.require(2)) {
      engines.add(builder().devices(Devices.of(device.facts().id())).open());
    }
    engines.add(builder().devices(Devices.all()).open());
    engines.add(builder().devices(Devices.all()).sharding(Sharding.ROUND_ROBIN).open());
    List<Batch> batches = List.of(batch(1, 1), SMALL, batch(200, 3), batch(1, 9000));
    List<Long> expected = batches.stream().map(batch -> onJvm(batch).checksum()).toList();
    List<Callable<Boolean>> calls = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      Engine engine = engines.get(i % engines.size());
      int which = i / engines.size() % batches.size();
      calls.add(
          () -> {
            Results results = engine.rollouts(batches.get(which));
            return results.checksum() == expected.get(which)
                && results.report().failures().isEmpty();
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(12);
    try {
      for (Future<Boolean> call : threads.invokeAll(calls)) {
        assertThat(call.get()).isTrue();
      }
    } finally {
      threads.shutdown();
      engines.forEach(Engine::close);
    }
  }

  @Test
  void theChoicesOfDevicesMatchWhatIsListed() {
    List<DeviceInfo> listed = builder().discover();
    DeviceInfo jvm = listed.get(listed.size() - 1);
    List<DeviceInfo> usable =
        listed.stream().filter(one -> one.usable() && !one.equals(jvm)).toList();
    List<DeviceInfo> gpus = usable.stream().filter(DeviceInfo::gpu).toList();
    assertThat(chosen(Devices.jvm())).containsExactly(jvm);
    assertThat(chosen(Devices.all())).isEqualTo(usable.isEmpty() ? List.of(jvm) : usable);
    assertThat(chosen(Devices.best())).hasSize(1).isSubsetOf(gpus.isEmpty() ? List.of(jvm) : gpus);
    if (gpus.isEmpty()) {
      assertThatIllegalStateException()
          .isThrownBy(() -> chosen(Devices.gpus()))
          .withMessageContaining("no usable GPU");
    } else {
      assertThat(chosen(Devices.gpus())).isEqualTo(gpus);
    }
  }

  @Test
  void badSettingsAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> chosen(Devices.of("opencl:99")))
        .withMessageContainingAll("no device opencl:99", "jvm");
    assertThatIllegalArgumentException().isThrownBy(() -> builder().backend("metal").open());
    assertThatIllegalArgumentException().isThrownBy(() -> Devices.of("jvm", "jvm"));
    assertThatIllegalArgumentException().isThrownBy(() -> builder().hostThreads(0));
    assertThatIllegalArgumentException().isThrownBy(() -> builder().memoryCap(0));
    assertThatIllegalArgumentException().isThrownBy(() -> builder().longestLaunch(Duration.ZERO));
  }

  @Test
  void aPreparedGameIsBuiltOnceWhateverTheBatch() {
    FakeDevice device = FakeDevice.cpu("device");
    try (Engine engine = Engines.open(device)) {
      assertThat(engine.prepare(new ConnectFour()).join().devices().get(0).compiler())
          .isEqualTo("fake");
      assertThat(device.loads).hasValue(1);
      engine.rollouts(SMALL);
      engine.rollouts(batch(700, 2).seed(5).horizon(3));
      assertThat(device.loads).hasValue(1);
    }
  }

  private static List<DeviceInfo> chosen(Devices devices) {
    try (Engine engine = builder().devices(devices).open()) {
      return engine.devices();
    }
  }

  private static Engine.Builder builder() {
    return Engine.builder().cacheFolder(TestDevices.cacheFolder());
  }
}
