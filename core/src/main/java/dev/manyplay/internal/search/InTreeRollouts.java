package dev.manyplay.internal.search;

import dev.manyplay.internal.schedule.Meter;
import java.util.List;

/**
 * The evaluator of a search that waits for each single rollout. A round trip to a device would take
 * longer than the rollout, so {@link SelectKernel} plays it, and this only reports that.
 */
final class InTreeRollouts implements LeafEvaluator {
  private final Meter meter;

  InTreeRollouts(Meter meter) {
    this.meter = meter;
  }

  @Override
  public Call submit(List<LeafBatch> batches) {
    throw new IllegalStateException("a leaf that the tree has scored was asked about");
  }

  @Override
  public boolean gainsFromMerging() {
    return false;
  }

  @Override
  public void searchEnded(long rollouts, long startNanos) {
    meter.ranOnHost(rollouts, startNanos, System.nanoTime());
  }
}
