package dev.manyplay.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.cli.swarm.StandardScene;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Othello;
import dev.manyplay.search.Strategy;
import dev.manyplay.swarm.Swarm;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/**
 * Races two builds in turn, each in JVMs of its own, on rollouts, a match and swarm steps.
 *
 * <p>Arguments: the folders of jars of a release and of this checkout, a device, and optionally the
 * part of the work to do, for a device that is no large GPU.
 */
public final class ReleaseBenchmark {
  private static final int TURNS = 2;

  private ReleaseBenchmark() {}

  public static void main(String[] args) throws Exception {
    String part = args.length > 3 ? args[3] : "1";
    Map<String, List<Double>> rates = new LinkedHashMap<>();
    for (int turn = 0; turn < 2 * TURNS; turn++) {
      for (String line : measureWith(args[turn % 2], args[2], part)) {
        String[] cells = line.split("\t", -1);
        rates.computeIfAbsent(cells[0], name -> new ArrayList<>()).add(Double.valueOf(cells[1]));
      }
    }
    rates.forEach(ReleaseBenchmark::print);
  }

  private static List<String> measureWith(String jars, String device, String part)
      throws Exception {
    Path own = Path.of(Runner.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                jars + File.separator + "*" + File.pathSeparator + own,
                Runner.class.getName(),
                device,
                part)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    if (child.waitFor() != 0) {
      throw new AssertionError("the build in " + jars + " failed after: " + output);
    }
    return output.lines().toList();
  }

  private static void print(String name, List<Double> inTurn) {
    double[] sums = new double[2];
    StringBuilder line = new StringBuilder(name + ", release / now:");
    for (int turn = 0; turn < inTurn.size(); turn++) {
      sums[turn % 2] += inTurn.get(turn);
      line.append(
          String.format(Locale.ROOT, turn % 2 == 0 ? " %.4g" : " / %.4g;", inTurn.get(turn)));
    }
    System.out.printf(Locale.ROOT, "%s %.3f x%n", line, sums[1] / sums[0]);
  }

  /** Runs on either build, so it may use only what the oldest release has. */
  public static final class Runner {
    private Runner() {}

    public static void main(String[] args) {
      double part = Double.parseDouble(args[1]);
      try (Engine engine = Engine.open(Devices.of(args[0]))) {
        rate("Connect Four, M rollouts/s", () -> rollouts(engine, new ConnectFour(), 5e9 * part));
        rate("Othello, M rollouts/s", () -> rollouts(engine, new Othello(), 5e8 * part));
        rate("match, M simulations/s", () -> match(engine, (int) Math.max(2, 32_768 * part)));
        try (Swarm swarm = StandardScene.RANDOM.build((int) (2e6 * part), 0).open(engine)) {
          rate("swarm, M agent-steps/s", () -> steps(swarm));
        }
      }
    }

    /** Prints the median of three runs after a warm-up. The work returns its units. */
    private static void rate(String name, DoubleSupplier work) {
      DoubleSupplier timed =
          () -> {
            long begun = System.nanoTime();
            return work.getAsDouble() * 1e3 / (double) (System.nanoTime() - begun);
          };
      System.out.println(
          name + "\t" + DoubleStream.generate(timed).skip(1).limit(3).sorted().toArray()[1]);
    }

    private static double rollouts(Engine engine, Game game, double count) {
      requireNoFailure(engine.rollouts(Batch.of(game).rolloutsEach((long) count)).report());
      return count;
    }

    private static double match(Engine engine, int games) {
      Strategy player = Strategy.parse("uct:sims=1000");
      MatchResult result = engine.match(Match.of(new ConnectFour(), player, player).games(games));
      requireNoFailure(result.report());
      return (double) result.standing().simulations();
    }

    /** The steps span one checkpoint of the release. */
    private static double steps(Swarm swarm) {
      int steps = 256;
      for (int i = 0; i < steps; i++) {
        swarm.step();
      }
      requireNoFailure(swarm.report());
      return (double) steps * swarm.size();
    }

    private static void requireNoFailure(Report report) {
      if (!report.failures().isEmpty()) {
        throw new AssertionError(report.failures());
      }
    }
  }
}
