package dev.manyplay.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.manyplay.Batch;
import dev.manyplay.DeviceInfo;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Results;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Othello;
import dev.manyplay.testing.ArrayConnectFour;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The figures of docs/performance.md, by the wall clock through the public API. The arguments are
 * the output of the CUDA baseline and the launcher; without them, only the JVM's figures are
 * measured.
 */
public final class RolloutBenchmark {
  private static final Batch FOUR = Batch.of(new ConnectFour()).seed(7);

  private RolloutBenchmark() {}

  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      String baseline = Files.readString(Path.of(args[0]));
      try (Engine gpu = Engine.open(Devices.gpus());
          Engine all = Engine.open(Devices.all())) {
        all.devices()
            .forEach(d -> System.out.println(d.name() + (d.isolated() ? ", isolated" : "")));
        compareChecksums(all.devices());
        race(gpu, new ConnectFour(), 5_000_000_000L, cuda(baseline, "four"));
        race(gpu, new Othello(), 500_000_000L, cuda(baseline, "othello"));
        race(gpu, new ArrayConnectFour(), 1_000_000_000L, cuda(baseline, "four"));
        Batch large = FOUR.rolloutsEach(5_000_000_000L);
        double alone = median(3, () -> play(gpu, large));
        System.out.printf(
            "all devices, balanced: %.3f x the GPU alone%n",
            alone / median(3, () -> play(all, large)));
        Batch small = FOUR.rolloutsEach(256);
        median(20_001, () -> play(gpu, small));
        System.out.printf("round trip: %.1f us%n", 1e6 * median(5001, () -> play(gpu, small)));
        System.out.printf(
            "heap in use after 10^6 and 10^10 rollouts: %.1f and %.1f MB%n",
            heapAfter(gpu, 1_000_000), heapAfter(gpu, 10_000_000_000L));
      }
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      String classes = System.getProperty("java.class.path");
      System.out.printf(
          "first result: %.2f s by the launcher, %.2f s by plain java%n",
          median(3, () -> start(args[1])),
          median(3, () -> start(java, "-cp", classes, "dev.manyplay.cli.Main")));
    }
    raceJvm();
  }

  private static void compareChecksums(List<DeviceInfo> devices) {
    List<Batch> batches =
        List.of(new ConnectFour(), new Othello(), new ArrayConnectFour()).stream()
            .map(game -> Batch.of(game).rolloutsEach(1_000_003).seed(7))
            .toList();
    List<String> expected = checksums(Devices.jvm(), batches);
    for (DeviceInfo device : devices) {
      if (!checksums(Devices.of(device.id()), batches).equals(expected)) {
        throw new AssertionError(device.name() + " differs from the JVM");
      }
    }
    System.out.println("checksums on the JVM and on each device: " + expected);
  }

  private static List<String> checksums(Devices devices, List<Batch> batches) {
    try (Engine engine = Engine.open(devices)) {
      return batches.stream().map(b -> Long.toHexString(play(engine, b).checksum())).toList();
    }
  }

  /** Returns the rate of the baseline's faster kernel. */
  private static double cuda(String baseline, String game) {
    return Pattern.compile("cuda " + game + "_.* ([\\d.]+) M playouts/s")
        .matcher(baseline)
        .results()
        .mapToDouble(match -> Double.parseDouble(match.group(1)))
        .max()
        .orElseThrow();
  }

  private static void race(Engine engine, Game game, long rollouts, double cuda) {
    Batch batch = Batch.of(game).rolloutsEach(rollouts).seed(7);
    double rate = rollouts / median(3, () -> play(engine, batch)) / 1e6;
    System.out.printf(
        "%s: %.0f M/s, %.3f x CUDA's %.0f%n",
        game.getClass().getSimpleName(), rate, rate / cuda, cuda);
  }

  private static void raceJvm() {
    long rollouts = (1L << 21) * Runtime.getRuntime().availableProcessors();
    double byHand = median(5, () -> HandWrittenFour.play(7, rollouts));
    try (Engine jvm = Engine.open(Devices.jvm())) {
      double seconds = median(5, () -> play(jvm, FOUR.rolloutsEach(rollouts)));
      long before = allocatedBytes();
      play(jvm, FOUR.rolloutsEach(rollouts));
      System.out.printf(
          "JVM: %.1f M/s, %.2f x the hand-written loop's %.1f; %.4f bytes allocated a rollout%n",
          rollouts / seconds / 1e6,
          byHand / seconds,
          rollouts / byHand / 1e6,
          (allocatedBytes() - before) / (double) rollouts);
    }
  }

  private static long allocatedBytes() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum();
  }

  private static double heapAfter(Engine engine, long rollouts) {
    play(engine, FOUR.rolloutsEach(rollouts));
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6;
  }

  private static void start(String... program) {
    ProcessBuilder command = new ProcessBuilder(program);
    command.command().addAll(List.of("rollout", "connect4", "--rollouts=1M", "--devices=gpu"));
    try {
      Process process =
          command.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
      if (process.onExit().join().exitValue() != 0) {
        throw new AssertionError(command.command() + " failed");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Results play(Engine engine, Batch batch) {
    Results results = engine.rollouts(batch);
    if (!results.report().failures().isEmpty()) {
      throw new AssertionError(results.report().failures());
    }
    return results;
  }

  /** Returns the median seconds of some runs, after one to warm up. */
  private static double median(int runs, Runnable work) {
    work.run();
    double[] seconds = new double[runs];
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      work.run();
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    return seconds[runs / 2];
  }
}
