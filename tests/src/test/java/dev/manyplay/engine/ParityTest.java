package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.batch;
import static dev.manyplay.engine.Fixtures.onJvm;
import static dev.manyplay.engine.Fixtures.work;
import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.GameCheck;
import dev.manyplay.Report;
import dev.manyplay.Results;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.MultiDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way of running a batch gives the JVM's bits. */
@Tag(TestDevices.TAG)
class ParityTest {
  private static final List<Batch> BATCHES =
      List.of(
          batch(0, 5),
          batch(3, 0),
          batch(1, 1),
          batch(1, 2),
          batch(2, 1),
          batch(1, 257),
          batch(7, 13).horizon(5),
          batch(3, 1001).horizon(0),
          batch(1, 100_003).firstRollout((1L << 32) - 50_000),
          batch(5, 9973),
          batch(331, 67),
          batch(20_011, 1),
          withOwnPriors(3001));

  private static final List<Results> EXPECTED = BATCHES.stream().map(Fixtures::onJvm).toList();

  @Test
  void theJvmGivesWhatPlainJavaDoesOnThePositionsThemselves() {
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      for (Batch batch : BATCHES) {
        assertThat(GameCheck.differenceFromPlainJava(batch, engine)).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void eachDeviceAlone(Adapter device) {
    check(Engines.open(device), List.of(device.facts().id()));
  }

  /** A faster machine fits more rollouts into a launch, as a longer launch does. */
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void eachDeviceWithTimeForAWholeBatchInOneLaunch(Adapter device) {
    Policy policy = new Policy().with(next -> next.launchNanos = Duration.ofMinutes(1).toNanos());
    Batch batch = batch(1, 200_000);
    try (Engine engine = Engines.open(policy, new FakeDevice("narrow", false, 8, device))) {
      Results results = engine.rollouts(batch);
      assertThat(results.report().failures()).isEmpty();
      assertThat(results.checksum()).isEqualTo(onJvm(batch).checksum());
    }
  }

  /** Only GPUs add up their own tallies, so each device also poses as one. */
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void eachDeviceAddingItsOwnTallies(Adapter device) {
    check(
        Engines.open(
            new Policy().with(next -> next.spotCheckShare = 1e9),
            new FakeDevice("gpu", true, 4096, device)),
        List.of("gpu"));
  }

  @MultiDevice
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void allDevicesAndTheJvmTogether(boolean roundRobin) {
    List<Adapter> devices = new ArrayList<>(TestDevices.require(2));
    devices.add(TestDevices.jvm());
    check(
        Engines.open(new Policy().with(next -> next.roundRobin = roundRobin), devices),
        devices.stream().map(device -> device.facts().id()).toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void manyUnequalDevicesWithShortLaunchesAndLittleMemory(boolean roundRobin) {
    Policy policy =
        new Policy()
            .with(next -> next.roundRobin = roundRobin)
            .with(next -> next.launchNanos = Duration.ofMillis(1).toNanos())
            .with(next -> next.memoryCap = 1 << 19);
    List<FakeDevice> devices =
        List.of(FakeDevice.cpu("a"), FakeDevice.gpu("b"), FakeDevice.cpu("c"), FakeDevice.gpu("d"));
    check(Engines.open(policy, devices), List.of("a", "b", "c", "d"));
    assertThat(devices)
        .allSatisfy(device -> assertThat(device.peakBytes).hasValueLessThanOrEqualTo(1 << 19));
  }

  @MultiDevice
  @Test
  void roundRobinGivesEveryDeviceAnEqualPartOfOnePosition() {
    List<Adapter> devices = TestDevices.require(2);
    Batch batch = batch(1, 1000L * devices.size() + 1);
    try (Engine engine = Engines.open(new Policy().with(next -> next.roundRobin = true), devices)) {
      Results results = engine.rollouts(batch);
      assertThat(results.checksum()).isEqualTo(onJvm(batch).checksum());
      assertThat(results.report().devices().stream().map(Report.Share::work))
          .startsWith(1001L)
          .containsOnly(1001L, 1000L);
    }
  }

  private static void check(Engine opened, List<String> ids) {
    try (Engine engine = opened) {
      for (int i = 0; i < BATCHES.size(); i++) {
        Results expected = EXPECTED.get(i);
        Results results = engine.rollouts(BATCHES.get(i));
        assertThat(results.report().failures()).isEmpty();
        assertThat(results.report().devices().stream().map(Report.Share::id)).isEqualTo(ids);
        assertThat(work(results)).isEqualTo(expected.positions() * expected.rolloutsEach());
        assertThat(totals(results)).as("batch %d", i).isEqualTo(totals(expected));
        assertThat(results.checksum()).isEqualTo(expected.checksum());
      }
    }
  }

  private static List<Number> totals(Results results) {
    return IntStream.range(0, results.positions())
        .boxed()
        .flatMap(
            i ->
                Stream.<Number>of(
                    results.plies(i),
                    results.draws(i),
                    results.unfinished(i),
                    results.wins(i, 0),
                    results.wins(i, 1),
                    results.scoreSum(i, 0),
                    results.scoreSum(i, 1)))
        .toList();
  }

  /** Enough positions that their priors and records travel in separate transfers. */
  private static Batch withOwnPriors(int count) {
    float[][][] priors = new float[count][][];
    Minefield[] positions = new Minefield[count];
    for (int i = 0; i < count; i++) {
      priors[i] = new float[][] {{i % 7, 0}, {i % 5 * 0.5f, 0}};
      positions[i] = new Minefield(Minefield.SAFE, 1);
    }
    return Batch.of(positions).priors(priors).rolloutsEach(9);
  }
}
