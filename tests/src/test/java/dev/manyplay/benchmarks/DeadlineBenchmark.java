package dev.manyplay.benchmarks;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.games.Othello;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Strategy;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/**
 * Measures how late timed searches of Othello return, and how much they get done.
 *
 * <p>Arguments: DEVICE MILLISECONDS SEARCHES STRATEGY...
 */
public final class DeadlineBenchmark {
  private static final int WARM_UP_SEARCHES = 40;

  private DeadlineBenchmark() {}

  public static void main(String[] args) {
    Duration time = Duration.ofMillis(Integer.parseInt(args[1]));
    try (Engine engine =
        Engine.open(args[0].equals("gpu") ? Devices.gpus() : Devices.of(args[0]))) {
      engine.prepare(new Othello()).join();
      for (int i = 0; i < WARM_UP_SEARCHES; i++) {
        engine.search(new Othello(), Strategy.uct().time(Duration.ofMillis(20)));
      }
      for (int i = 3; i < args.length; i++) {
        measure(engine, Strategy.parse(args[i]).time(time), time, Integer.parseInt(args[2]));
      }
    }
  }

  private static void measure(Engine engine, Strategy strategy, Duration time, int searches) {
    long[] late = new long[searches];
    long rollouts = 0;
    long leaves = 0;
    SearchResult result = null;
    for (int i = 0; i < searches; i++) {
      long start = System.nanoTime();
      result = engine.search(new Othello(), strategy.seed(i));
      late[i] = System.nanoTime() - start - time.toNanos();
      rollouts += result.rollouts();
      leaves += result.moves().stream().mapToLong(SearchResult.Move::visits).sum();
    }
    Arrays.sort(late);
    System.out.printf(
        Locale.ROOT,
        "%s: %d rollouts and %d leaves; late by %.3f ms (median), %.3f (99%%), %.3f (most)%n  %s%n",
        strategy,
        rollouts / searches,
        leaves / searches,
        (double) late[searches / 2] / 1e6,
        (double) late[(searches * 99 + 99) / 100 - 1] / 1e6,
        (double) late[searches - 1] / 1e6,
        result.report().devices());
  }
}
