package dev.manyplay.benchmarks;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Results;
import dev.manyplay.games.Clans;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Hex;
import dev.manyplay.games.Pig;
import dev.manyplay.games.Yinsh;
import java.util.Arrays;
import java.util.List;

/** Whole playouts a second of each bundled game, on the GPUs and on all the JVM's threads. */
public final class GamesBenchmark {
  private static final double SECONDS = 0.25;
  static final float[][] PRIORS = {
    {1, 0, 0, 0, -1, 0}, {0, 1, 0, 0, 0, 0}, {-1, 0, 1, 1, 0, 0}, {0, 0, 0, 0, 0.5f, 1}
  };

  private GamesBenchmark() {}

  public static void main(String[] args) {
    try (Engine gpu = Engine.open(Devices.gpus());
        Engine jvm = Engine.open(Devices.jvm())) {
      for (Game game : List.of(new Pig(), new Hex(), new Yinsh(), new Hearts(), new Clans())) {
        Batch plain = Batch.of(game).observer(0).seed(1);
        Batch batch = game instanceof Clans ? plain.priors(PRIORS) : plain;
        Results expected = jvm.rollouts(batch.rolloutsEach(200_003));
        Results actual = gpu.rollouts(batch.rolloutsEach(200_003));
        if (actual.checksum() != expected.checksum()) {
          throw new AssertionError(game.getClass() + " differs from the JVM");
        }
        double fast = rate(gpu, batch);
        double slow = rate(jvm, batch);
        System.out.printf(
            "%-7s GPU %8.1f M/s  JVM %6.2f M/s  %5.1fx  %5.1f plies  checksum %016x%n",
            game.getClass().getSimpleName(),
            fast / 1e6,
            slow / 1e6,
            fast / slow,
            actual.plies(0) / 200_003.0,
            actual.checksum());
      }
    }
  }

  /** Returns the median of five runs by the wall clock, after those that find the size. */
  static double rate(Engine engine, Batch batch) {
    long rollouts = 100_000;
    while (seconds(engine, batch.rolloutsEach(rollouts)) < SECONDS * 0.6) {
      rollouts *= 2;
    }
    double[] rates = new double[5];
    for (int run = 0; run < rates.length; run++) {
      rates[run] = rollouts / seconds(engine, batch.rolloutsEach(rollouts));
    }
    Arrays.sort(rates);
    return rates[2];
  }

  static double seconds(Engine engine, Batch batch) {
    long start = System.nanoTime();
    Results results = engine.rollouts(batch);
    if (!results.report().failures().isEmpty()) {
      throw new AssertionError(results.report().failures());
    }
    return (System.nanoTime() - start) / 1e9;
  }
}
