package dev.manyplay.benchmarks;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.Results;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.RandomMoves;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * What the scheduler costs, on Connect Four. The arguments name the parts to run: {@code trip},
 * {@code long} and {@code many}. The engines of a part take turns, so drift affects all alike.
 */
public final class EngineBenchmark {
  private static final Policy USUAL = new Policy();

  private final List<Adapter> all = TestDevices.usable("opencl");
  private final Adapter largest =
      all.stream().max(Comparator.comparingInt(one -> one.facts().lanes())).orElseThrow();

  private EngineBenchmark() {}

  public static void main(String[] parts) {
    EngineBenchmark benchmark = new EngineBenchmark();
    benchmark.all.forEach(one -> System.out.println(one.facts()));
    for (String part : parts.length == 0 ? List.of("trip", "long", "many") : List.of(parts)) {
      switch (part) {
        case "trip" -> benchmark.roundTrips();
        case "long" -> benchmark.longBatches();
        case "many" -> benchmark.manyPositions();
        default -> throw new IllegalArgumentException("there is no part " + part);
      }
    }
  }

  private void roundTrips() {
    Map<String, Engine> engines = new LinkedHashMap<>();
    engines.put("alone", Engines.open(largest));
    engines.put("all devices", Engines.open(USUAL, all));
    engines.put("best", Engines.open(USUAL.with(next -> next.jvmRival = true), largest));
    engines.forEach(
        (name, engine) -> {
          engine.prepare(new ConnectFour()).join();
          for (int size : new int[] {256, 1, 256, 4096, 1 << 20}) {
            Batch batch = Batch.of(new ConnectFour()).rolloutsEach(size);
            List<Call> calls = new ArrayList<>();
            for (long end = System.nanoTime() + 250_000_000; System.nanoTime() - end < 0; ) {
              calls.add(Call.of(engine, batch));
            }
            print(name + ", " + size, size, calls);
          }
          engine.close();
        });
  }

  private void longBatches() {
    Map<String, Engine> engines = new LinkedHashMap<>();
    engines.put("alone", Engines.open(largest));
    engines.put(
        "no spot checks", Engines.open(USUAL.with(next -> next.spotCheckShare = 0), largest));
    engines.put(
        "2 ms launches",
        Engines.open(
            USUAL.with(next -> next.launchNanos = Duration.ofMillis(2).toNanos()), largest));
    engines.put("all devices", Engines.open(USUAL, all));
    long size = largest.facts().gpu() ? 1L << 31 : 1L << 21;
    compare(engines, Batch.of(new ConnectFour()).rolloutsEach(size), size, 4);
  }

  private void manyPositions() {
    Random random = new Random(1);
    List<Game> positions = new ArrayList<>();
    while (positions.size() < 1_000_000) {
      positions.add(RandomMoves.after(new ConnectFour(), 6, random));
    }
    for (int each : new int[] {1, 1000}) {
      Map<String, Engine> engines = new LinkedHashMap<>();
      engines.put(
          "10^6 positions x " + each,
          Engine.builder().devices(Devices.of(largest.facts().id())).open());
      compare(engines, Batch.of(positions).rolloutsEach(each), 1_000_000L * each, 6);
    }
  }

  private static void compare(Map<String, Engine> engines, Batch batch, long size, int rounds) {
    Map<String, List<Call>> calls = new LinkedHashMap<>();
    engines.values().forEach(engine -> engine.prepare(new ConnectFour()).join());
    for (int round = 0; round < rounds; round++) {
      engines.forEach(
          (name, engine) ->
              calls.computeIfAbsent(name, unused -> new ArrayList<>()).add(Call.of(engine, batch)));
    }
    calls.forEach((name, timed) -> print(name, size, timed.subList(1, rounds)));
    engines.values().forEach(Engine::close);
  }

  private static void print(String name, long size, List<Call> calls) {
    Call[] sorted = calls.toArray(Call[]::new);
    Arrays.sort(sorted, Comparator.comparingLong(Call::nanos));
    Call median = sorted[sorted.length / 2];
    System.out.printf(
        "%-26s median %11.1f us, 99%% %11.1f us, %8.1f M/s, checksum %016x%n",
        name,
        median.nanos / 1e3,
        sorted[sorted.length * 99 / 100].nanos / 1e3,
        size * 1e3 / median.nanos,
        median.results.checksum());
    for (Report.Share share : median.results.report().devices()) {
      if (share.launches() > 0) {
        System.out.printf(
            "    %-9s %6.2f%%, %d launches, %d checks; us: kernel %.1f, transfer %.1f, host %.1f,"
                + " wait %.1f%n",
            share.id(),
            100.0 * share.work() / size,
            share.launches(),
            share.spotChecks(),
            share.kernelSeconds() * 1e6,
            share.transferSeconds() * 1e6,
            share.hostSeconds() * 1e6,
            share.waitSeconds() * 1e6);
      }
    }
    median.results.report().failures().forEach(System.out::println);
  }

  private record Call(long nanos, Results results) {
    static Call of(Engine engine, Batch batch) {
      long start = System.nanoTime();
      Results results = engine.rollouts(batch);
      return new Call(System.nanoTime() - start, results);
    }
  }
}
