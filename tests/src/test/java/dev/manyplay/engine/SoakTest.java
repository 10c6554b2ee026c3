package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.batch;
import static dev.manyplay.engine.Fixtures.libraryThreads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Results;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.TestDevices;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Memory and handles depend on neither the number of batches nor that of rollouts. */
@Timeout(600)
class SoakTest {
  private static final int BATCHES = 100_000;
  private static final int WARM_UP = 20_000;

  @Test
  void aHundredThousandBatches() {
    List<Adapter> found = TestDevices.require(0);
    Adapter real = found.isEmpty() ? TestDevices.jvm() : found.get(0);
    FakeDevice device = new FakeDevice("counted", real.facts().gpu(), real.facts().lanes(), real);
    List<Batch> batches = List.of(batch(1, 1), batch(1, 9), batch(4, 2).horizon(7), batch(11, 1));
    List<Results> expected = batches.stream().map(Fixtures::onJvm).toList();
    try (Engine engine = Engines.open(device)) {
      play(engine, batches, expected, WARM_UP);
      int handles = device.handles.get();
      int allocations = device.allocations.get();
      int threads = libraryThreads().size();
      long heap = liveHeap();
      play(engine, batches, expected, BATCHES - WARM_UP);
      assertThat(device.handles).hasValue(handles);
      assertThat(device.allocations).hasValue(allocations);
      assertThat(libraryThreads()).hasSizeLessThanOrEqualTo(threads);
      // One small object kept for each batch would be more than this.
      assertThat(liveHeap() - heap).isLessThan(16L * (BATCHES - WARM_UP));
    }
    assertThat(device.handles).hasValue(0);
  }

  @Test
  void deviceMemoryDoesNotGrowWithTheRollouts() {
    FakeDevice device = FakeDevice.gpu("gpu");
    try (Engine engine = Engines.open(device)) {
      engine.rollouts(batch(1, 2_000_000).horizon(1));
    }
    // Four fills of 1,024 lanes, with headroom and sums; a tally for each rollout would be 128 MB.
    assertThat(device.peakBytes).hasValueLessThan(400_000);
  }

  private static void play(Engine engine, List<Batch> batches, List<Results> expected, int count) {
    for (int i = 0; i < count; i++) {
      Results results = engine.rollouts(batches.get(i % batches.size()));
      assertThat(results.checksum()).isEqualTo(expected.get(i % batches.size()).checksum());
      assertThat(results.report().failures()).isEmpty();
    }
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
