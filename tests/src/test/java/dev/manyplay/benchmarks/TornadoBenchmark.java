package dev.manyplay.benchmarks;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Results;
import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Hex;
import dev.manyplay.games.Othello;
import dev.manyplay.games.Pig;
import dev.manyplay.games.Yinsh;
import dev.manyplay.testing.ArrayConnectFour;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Compares the tornado backend with the opencl backend on the first device of each, which is a GPU
 * where there is one. Arguments: names of games, and {@code latency}.
 */
public final class TornadoBenchmark {
  private static final Map<String, Supplier<Game>> GAMES =
      Map.of(
          "connect4", ConnectFour::new,
          "array4", ArrayConnectFour::new,
          "othello", Othello::new,
          "hex", Hex::new,
          "yinsh", Yinsh::new,
          "clans", Clans::new,
          "pig", Pig::new,
          "hearts", Hearts::new);
  private static final double RUN_SECONDS = 0.15;
  private static final int RUNS = 5;
  private static final int ROUND_TRIPS = 8000;

  private TornadoBenchmark() {}

  public static void main(String[] arguments) {
    try (Engine opencl = open("opencl");
        Engine tornado = open("tornado")) {
      for (String name : arguments) {
        if (name.equals("latency")) {
          List.of(opencl, tornado).forEach(TornadoBenchmark::roundTrip);
        } else {
          compare(name, opencl, tornado);
        }
      }
    }
  }

  private static Engine open(String backend) {
    return Engine.builder().backend(backend).devices(Devices.of(backend + ":0")).open();
  }

  private static void compare(String name, Engine opencl, Engine tornado) {
    Batch batch = Batch.of(GAMES.get(name).get()).omniscient().seed(1).rolloutsEach(1024);
    long start = System.nanoTime();
    tornado.rollouts(batch);
    double firstSeconds = (System.nanoTime() - start) / 1e9;
    opencl.rollouts(batch);
    for (long rollouts = 2048; seconds(opencl, batch) < RUN_SECONDS; rollouts *= 2) {
      batch = batch.rolloutsEach(rollouts);
    }
    Results expected = opencl.rollouts(batch);
    Results actual = tornado.rollouts(batch);
    if (expected.checksum() != actual.checksum() || !actual.report().failures().isEmpty()) {
      throw new IllegalStateException(name + " differs between the backends: " + actual.report());
    }
    double openclRate = actual.rolloutsEach() / median(opencl, batch, RUNS) / 1e6;
    double tornadoRate = actual.rolloutsEach() / median(tornado, batch, RUNS) / 1e6;
    System.out.printf(
        Locale.ROOT,
        "%-9s %s: opencl %.3f M/s, tornado %.3f M/s (%.2fx), compiler %s, first batch %.1f s%n",
        name,
        actual.report().devices().get(0).name(),
        openclRate,
        tornadoRate,
        tornadoRate / openclRate,
        actual.report().devices().get(0).compiler(),
        firstSeconds);
  }

  private static void roundTrip(Engine engine) {
    Batch batch = Batch.of(new ConnectFour()).rolloutsEach(256);
    median(engine, batch, ROUND_TRIPS);
    System.out.printf(
        Locale.ROOT,
        "256 rollouts on %s: %.1f us%n",
        engine.rollouts(batch).report().devices().get(0).id(),
        median(engine, batch, ROUND_TRIPS / 4) * 1e6);
  }

  private static double median(Engine engine, Batch batch, int runs) {
    double[] times = new double[runs];
    Arrays.setAll(times, run -> seconds(engine, batch));
    Arrays.sort(times);
    return times[runs / 2];
  }

  private static double seconds(Engine engine, Batch batch) {
    long start = System.nanoTime();
    engine.rollouts(batch);
    return (System.nanoTime() - start) / 1e9;
  }
}
