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
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Memory and handles depend on neither the number of batches nor that of rollouts. */
@Timeout(600)
class SoakTest {
  private static final int WARM_UP = 20_000;
  private static final int WATCHED = 80_000;

  /** Runs in its own JVM, whose heap is resident from the start, so that any growth is native. */
  @Test
  @Tag("long")
  void aHundredThousandBatches(@TempDir Path folder) throws IOException, InterruptedException {
    TestDevices.require(0);
    Path log = folder.resolve("soak.log");
    Process soak =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms64m",
                "-Xmx64m",
                "-XX:+AlwaysPreTouch",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                SoakTest.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      int status = soak.waitFor();
      assertThat(status).as(Files.readString(log)).isZero();
    } finally {
      soak.destroyForcibly();
    }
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

  public static void main(String[] args) throws IOException {
    List<Adapter> found = TestDevices.usable("opencl");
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
      long resident = residentBytes();
      play(engine, batches, expected, WATCHED);
      long heapGrowth = liveHeap() - heap;
      long nativeGrowth = residentBytes() - resident;
      System.out.printf(
          "%s: heap %+d bytes, resident %+d bytes%n",
          real.facts().name(), heapGrowth, nativeGrowth);
      // Keeping one Java object or one driver event for each batch would exceed these limits.
      assertThat(heapGrowth).isLessThan(8L * WATCHED);
      assertThat(nativeGrowth).isLessThan(100L * WATCHED);
      assertThat(device.handles).hasValue(handles);
      assertThat(device.allocations).hasValue(allocations);
      assertThat(libraryThreads()).hasSizeLessThanOrEqualTo(threads);
    }
    assertThat(device.handles).hasValue(0);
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

  /** Returns 0 on systems other than Linux. */
  private static long residentBytes() throws IOException {
    Path status = Path.of("/proc/self/status");
    List<String> lines = Files.exists(status) ? Files.readAllLines(status) : List.of();
    return lines.stream()
        .filter(line -> line.startsWith("RssAnon:"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
