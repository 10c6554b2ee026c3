package dev.manyplay.internal.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.tree.Algorithm;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongToDoubleFunction;
import org.junit.jupiter.api.Test;

class SearchCostsTest {
  private static final long MILLI = 1_000_000;

  /** A round trip of 100 us, and 800 million rollouts a second. */
  private static double quickGpu(long rollouts) {
    return 100_000 + 1.25 * rollouts;
  }

  /** Sixteen threads at 1 ms a playout, beside a GPU that takes 80 ms for any number of them. */
  private static double slowLanes(long rollouts) {
    return Math.min(80, Math.ceil(rollouts / 16.0)) * 1e6;
  }

  private static SearchCosts costs(LongToDoubleFunction batchNanos) {
    SearchCosts costs = new SearchCosts(2000);
    for (long rollouts = 1; rollouts <= 1 << 20; rollouts *= 2) {
      costs.add(rollouts, batchNanos.applyAsDouble(rollouts));
    }
    return costs;
  }

  private static SearchConfig timed(long nanos) {
    SearchConfig config = new SearchConfig(Algorithm.UCT);
    config.nanos = nanos;
    return config;
  }

  private static Batching best(long nanos, LongToDoubleFunction batchNanos, int givenWidth) {
    SearchConfig config = timed(nanos);
    config.width = givenWidth;
    return costs(batchNanos).best(config);
  }

  private static double gain(long nanos, LongToDoubleFunction batchNanos) {
    SearchCosts costs = costs(batchNanos);
    return costs.gain(timed(nanos), costs.best(timed(nanos)));
  }

  @Test
  void theDefaultsGiveWayOnlyToAClearGain() {
    assertThat(gain(20 * MILLI, SearchCostsTest::quickGpu)).isGreaterThan(2 * Batching.MARGIN);
    assertThat(gain(20 * MILLI, rollouts -> 10_000 + 1400.0 * rollouts))
        .isBetween(1.0, Batching.MARGIN);
  }

  @Test
  void batchesThatGrowAreCountedOneByOne() {
    // 128 leaves of one rollout in batches of 8 to 15, and the rest of two.
    double grown = Batching.worth(timed(MILLI), 500, Batching::rollouts);
    assertThat(grown)
        .isBetween(
            new Batching(1, 12, 2).worth(timed(MILLI), 314 / 12.0),
            new Batching(1, 12, 2).worth(timed(MILLI), 500 / 12.0));
    Batching fixed = new Batching(4, 16, 2);
    assertThat(Batching.worth(fixed.applyTo(timed(MILLI)), 6400, Batching::rollouts))
        .isEqualTo(fixed.worth(timed(MILLI), 100));
  }

  @Test
  void aQuickGpuGetsManyRolloutsAndBatchesThatHideItsRoundTrip() {
    Batching batching = best(20 * MILLI, SearchCostsTest::quickGpu, SearchConfig.AUTOMATIC);
    assertThat(batching.rolloutsPerLeaf()).isGreaterThanOrEqualTo(128);
    assertThat(batching.width()).isBetween(32, 128);
    assertThat(batching.depth()).isEqualTo(2);
  }

  @Test
  void aGuidedSearchGivesUpLeavesForManyRounds() {
    SearchConfig config = timed(20 * MILLI);
    config.evaluator = leaves -> CompletableFuture.completedFuture(null);
    SearchCosts costs = costs(leaves -> 600_000 + 100.0 * leaves);
    Batching batching = costs.best(config);
    assertThat(config.nanos / costs.periodNanos(batching) / batching.depth()).isGreaterThan(15);
    assertThat(batching.width()).isBetween(64, 256);
  }

  @Test
  void slowLanesAreUsedOnlyWhereTheBudgetAllowsManyBatches() {
    assertThat(best(200 * MILLI, SearchCostsTest::slowLanes, SearchConfig.AUTOMATIC))
        .extracting(Batching::rolloutsPerLeaf, Batching::width)
        .containsExactly(1, 16);
    Batching patient = best(10_000 * MILLI, SearchCostsTest::slowLanes, SearchConfig.AUTOMATIC);
    assertThat(patient.rolloutsPerLeaf() * patient.width()).isGreaterThan(16 * 80);
  }

  @Test
  void aGivenSettingStaysAndTheOthersSuitIt() {
    assertThat(best(200 * MILLI, SearchCostsTest::slowLanes, 2)).isEqualTo(new Batching(8, 2, 1));
  }
}
