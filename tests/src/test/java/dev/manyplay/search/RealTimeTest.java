package dev.manyplay.search;

import static dev.manyplay.search.SearchTest.essence;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches with a deadline, on devices that are cold, slow or faulty. */
@Timeout(120)
class RealTimeTest {
  private static final Strategy UCT = Strategy.uct().rollouts(6000);

  /** Has a deadline, but ends by its rollouts, so that a busy machine changes nothing. */
  private static final Budget TIMED = Budget.of(Duration.ofHours(1), 6000);

  private static final List<Object> EXPECTED = onJvm();

  private final FakeDevice gpu = FakeDevice.gpu("gpu");

  private static List<Object> onJvm() {
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      return essence(engine.search(new ConnectFour(), UCT));
    }
  }

  private static SearchResult search(Engine engine) {
    SearchResult result = engine.searcher(UCT).search(new ConnectFour(), TIMED);
    assertThat(essence(result)).isEqualTo(EXPECTED);
    return result;
  }

  private static long work(SearchResult result, String device) {
    return result.report().devices().stream()
        .filter(share -> share.id().equals(device))
        .mapToLong(Report.Share::work)
        .sum();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theJvmCoversWhileADeviceOpensOrBuilds(boolean opening) {
    CompletableFuture<Void> ready = new CompletableFuture<>();
    Semaphore stalled = new Semaphore(0);
    Runnable stall =
        () -> {
          stalled.release();
          ready.join();
        };
    gpu.onOpen = opening ? stall : () -> {};
    gpu.onLoad = stall;
    try (Engine engine = Engines.open(gpu)) {
      search(engine);
      stalled.acquireUninterruptibly();
      SearchResult covered = search(engine);
      assertThat(work(covered, "gpu")).isZero();
      assertThat(work(covered, "jvm")).isPositive();
      assertThat(covered.report().failures())
          .extracting(Report.Failure::device, Report.Failure::kind)
          .containsExactly(tuple("gpu", "building"));

      ready.complete(null);
      // Without a deadline, the work stays on the device that was asked for.
      assertThat(work(engine.search(new ConnectFour(), UCT), "jvm")).isZero();
      assertThat(search(engine).report().failures()).isEmpty();
    }
  }

  @Test
  void aDeviceThatIsQuickerTakesOverOnceItHasBuilt() {
    FakeDevice slowJvm = new FakeDevice(TestDevices.jvm());
    slowJvm.driver = delayed(Duration.ofMillis(100));
    try (Engine engine = Engines.open(new Policy(), List.of(gpu), slowJvm)) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                SearchResult result = search(engine);
                return work(result, "gpu") > 10 * work(result, "jvm");
              });
    }
  }

  @Test
  void aWideDeviceWithSlowLanesHoldsNoBatchUp() {
    try (Engine engine = Engines.open(gpu)) {
      engine.prepare(new ConnectFour()).join();
      gpu.driver = delayed(Duration.ofMillis(300));
      SearchResult result = search(engine);
      assertThat(work(result, "jvm")).isGreaterThan(10 * work(result, "gpu"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"LOST", "OUT_OF_MEMORY", "WRONG_ANSWER"})
  void aSharedSearchSurvivesItsDevice(Reason reason) {
    try (Engine engine = Engines.open(gpu)) {
      engine.prepare(new ConnectFour()).join();
      gpu.executes.set(0);
      gpu.driver =
          (number, commands, honestly) -> {
            if (number % 7 == 6) {
              throw FakeDevice.failure(reason);
            }
            return honestly.get();
          };
      do {
        search(engine);
      } while (gpu.executes.get() < 7);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void closingDoesNotWaitForABuild(boolean interruptible) {
    CompletableFuture<Void> begun = new CompletableFuture<>();
    CompletableFuture<Void> built = new CompletableFuture<>();
    gpu.onLoad =
        () -> {
          begun.complete(null);
          if (interruptible) {
            throw FakeDevice.hang();
          }
          built.join();
        };
    Engine engine = Engines.open(gpu);
    CompletableFuture<SearchResult> running = engine.searcher(UCT).start(new ConnectFour());
    begun.join();
    engine.close();
    assertThat(running).isCancelled();

    built.complete(null);
    await().atMost(Duration.ofMinutes(1)).until(() -> gpu.handles.get() == 0);
  }

  @Test
  void aFittedStrategyIsExplicitAndRepeatable() {
    Strategy timed = Strategy.uct().time(Duration.ofMillis(8)).exploration(0.5).pipelineDepth(3);
    try (Engine engine = Engines.open(gpu)) {
      Strategy fitted = engine.fit(new ConnectFour(), timed).join();
      assertThat(fitted.toString()).contains("time=8ms", "c=0.5", "depth=3");
      assertExplicitOrGiven(fitted, timed);
      assertThat(gpu.loads).hasPositiveValue();
      SearchResult result = engine.searcher(fitted).search(new ConnectFour(), TIMED);
      Strategy copied = Strategy.parse(fitted.toString()).rollouts(result.rollouts());
      assertThat(essence(engine.search(new ConnectFour(), copied))).isEqualTo(essence(result));

      assertThatIllegalArgumentException()
          .isThrownBy(() -> engine.fit(new ConnectFour(), UCT))
          .withMessageContaining("no time budget");
      Strategy handicapped = Strategy.parse("uct:level=3,time=8ms");
      assertThat(engine.fit(new ConnectFour(), handicapped).join()).isSameAs(handicapped);
    }
  }

  @Test
  void fittingPlaysPastTheDeal() {
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      Strategy timed = Strategy.uct().time(Duration.ofMillis(2));
      assertExplicitOrGiven(engine.fit(new Hearts(), timed).join(), timed);
    }
  }

  @Test
  void anEvaluatorThatIsCostlyToCallGetsWideBatches() {
    Evaluator distant =
        leaves -> {
          LockSupport.parkNanos(Duration.ofMillis(8).toNanos());
          return EvaluatorTest.even(leaves);
        };
    Strategy timed = Strategy.uct().time(Duration.ofSeconds(1)).evaluator(distant);
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      assertThat(engine.fit(new ConnectFour(), timed).join().toString())
          .containsPattern("width=\\d{3}");
    }
  }

  /** Which of the two it is depends on the clock. */
  private static void assertExplicitOrGiven(Strategy fitted, Strategy given) {
    if (!fitted.equals(given)) {
      assertThat(fitted.toString()).contains("leaf=", "width=", "depth=");
    }
  }

  private static FakeDevice.Driver delayed(Duration latency) {
    return (number, commands, honestly) -> {
      long end = System.nanoTime() + latency.toNanos();
      while (System.nanoTime() - end < 0) {
        LockSupport.parkNanos(end - System.nanoTime());
      }
      return honestly.get();
    };
  }
}
