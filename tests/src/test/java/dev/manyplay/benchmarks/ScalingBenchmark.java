package dev.manyplay.benchmarks;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.games.ConnectFour;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/**
 * Tells apart why the JVM backend gains less from more threads than the hand-written loop does.
 *
 * <ul>
 *   <li>If one engine is slower than an engine for each thread, the cause is the scheduler: the
 *       wait for a launch's last lane, and waking the threads.
 *   <li>If both fall behind from half the threads on, and so does the control that keeps a core's
 *       units full while the control that waits on one chain does not, two threads share a core.
 *       The ratio is then that of the instructions that the two loops execute.
 * </ul>
 */
public final class ScalingBenchmark {
  private static final int ROLLOUTS = 1 << 20;
  private static final int ROUNDS = 7;

  private ScalingBenchmark() {}

  public static void main(String[] args) throws Exception {
    int processors = Runtime.getRuntime().availableProcessors();
    Map<String, Double> alone = new LinkedHashMap<>();
    for (int threads :
        IntStream.of(1, Math.max(1, processors / 2), processors).distinct().toArray()) {
      System.out.println(threads + " threads:");
      for (Map.Entry<String, Double> rate : rates(threads).entrySet()) {
        alone.putIfAbsent(rate.getKey(), rate.getValue());
        System.out.printf(
            Locale.ROOT,
            "  %-26s %7.1f M/s, %5.2f x one thread%n",
            rate.getKey(),
            rate.getValue(),
            rate.getValue() / alone.get(rate.getKey()));
      }
    }
  }

  /** Returns the best rate of each way. They take turns, so drift affects all alike. */
  private static Map<String, Double> rates(int threads) throws Exception {
    List<Engine> own = IntStream.range(0, threads).mapToObj(unused -> open(1)).toList();
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try (Engine shared = open(threads)) {
      Map<String, LongUnaryOperator> ways = new LinkedHashMap<>();
      ways.put("hand-written", thread -> HandWrittenFour.playHere(thread, ROLLOUTS));
      ways.put("one engine", thread -> thread == 0 ? play(shared, (long) threads * ROLLOUTS) : 0);
      ways.put("an engine for each thread", thread -> play(own.get((int) thread), ROLLOUTS));
      ways.put("control: full units", ScalingBenchmark::independentChains);
      ways.put("control: one chain", ScalingBenchmark::oneChain);
      Map<String, Double> rates = new LinkedHashMap<>();
      for (int round = 0; round < ROUNDS; round++) {
        for (Map.Entry<String, LongUnaryOperator> way : ways.entrySet()) {
          List<Callable<Long>> parts = new ArrayList<>();
          IntStream.range(0, threads).forEach(i -> parts.add(() -> way.getValue().applyAsLong(i)));
          long start = System.nanoTime();
          for (Future<Long> part : pool.invokeAll(parts)) {
            part.get();
          }
          rates.merge(
              way.getKey(), 1e3 * threads * ROLLOUTS / (System.nanoTime() - start), Math::max);
        }
      }
      return rates;
    } finally {
      pool.shutdown();
      own.forEach(Engine::close);
    }
  }

  private static Engine open(int threads) {
    return Engine.builder().devices(Devices.jvm()).hostThreads(threads).open();
  }

  private static long play(Engine engine, long rollouts) {
    return engine.rollouts(Batch.of(new ConnectFour()).rolloutsEach(rollouts)).checksum();
  }

  private static long independentChains(long seed) {
    long a = seed + 1;
    long b = seed + 2;
    long c = seed + 3;
    long d = seed + 4;
    long e = seed + 5;
    long f = seed + 6;
    for (int i = 0; i < 64 * ROLLOUTS; i++) {
      a = (a ^ seed) + i;
      b = (b ^ seed) + i;
      c = (c ^ seed) + i;
      d = (d ^ seed) + i;
      e = (e ^ seed) + i;
      f = (f ^ seed) + i;
    }
    return a ^ b ^ c ^ d ^ e ^ f;
  }

  private static long oneChain(long seed) {
    long value = seed + 3;
    for (int i = 0; i < 64 * ROLLOUTS; i++) {
      value = value * value + 1;
    }
    return value;
  }
}
