package dev.manyplay.internal.search;

import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.network.HostNetwork;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.schedule.Meter;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Scores leaves with a network: as a job where the engine has a GPU, and else on host threads,
 * which answer a search's small batches sooner than a CPU driver does. Both give the same bits.
 */
final class NetworkEvaluator implements LeafEvaluator {
  /** The products that are worth waking another thread for. */
  private static final long PRODUCTS_PER_THREAD = 2_000_000;

  private final EngineCore core;
  private final Meter meter;
  private final Model model;
  private final boolean onDevices;
  private final boolean urgent;

  NetworkEvaluator(EngineCore core, Meter meter, Model model, boolean urgent) {
    this.core = core;
    this.urgent = urgent;
    this.meter = meter;
    this.model = model;
    onDevices = core.scheduler().devices().stream().anyMatch(DeviceFacts::gpu);
  }

  @Override
  public boolean gainsFromMerging() {
    return onDevices;
  }

  @Override
  public Call submit(List<LeafBatch> batches) {
    core.scheduler().checkOpen();
    NetworkRows rows = new NetworkRows(model, batches);
    return onDevices
        ? new JobCall(core.scheduler().start(new NetworkJob(rows), meter, urgent), rows::score)
        : new OnHost(rows);
  }

  /** Works only while its one search waits for it, so nothing runs on after a deadline. */
  private final class OnHost implements Call {
    private final NetworkRows rows;
    private final AtomicInteger next = new AtomicInteger();

    OnHost(NetworkRows rows) {
      this.rows = rows;
    }

    @Override
    public boolean await(long nanos) {
      long start = System.nanoTime();
      int first = next.get();
      if (first >= rows.count) {
        return true;
      }
      long worthwhile =
          (long) (rows.count - first) * model.shape.weightCount() / PRODUCTS_PER_THREAD;
      int threads = (int) Math.max(1, Math.min(worthwhile, core.hostThreads()));
      core.inParallel(threads, unused -> evaluateUntil(start + nanos));
      int end = Math.min(next.get(), rows.count);
      meter.ranOnHost(end - first, start, System.nanoTime());
      if (end == rows.count) {
        rows.score();
      }
      return end == rows.count;
    }

    private void evaluateUntil(long deadline) {
      HostNetwork network = new HostNetwork(model);
      while (System.nanoTime() - deadline < 0) {
        int row = next.getAndIncrement();
        if (row >= rows.count) {
          return;
        }
        rows.evaluateOn(network, row, rows.outputs, row * model.shape.outputs());
      }
    }

    @Override
    public void cancel() {}
  }
}
