package dev.manyplay.benchmarks;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.games.Othello;
import dev.manyplay.learn.Network;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.RandomMoves;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Measures what batches cost a search with an Othello network, with far fewer searches than matches
 * would need. In positions from the network's own games, a longer sequential search values each
 * move that some setting chooses. A setting's regret is the mean value that it gives up against the
 * best of those moves.
 *
 * <p>Arguments: NETWORK POSITIONS, then LEAVESxWIDTHxDEPTH for each setting, as in {@code
 * 1600x32x1}.
 */
public final class NetworkBatchBenchmark {
  private static final int REFERENCE_SIMULATIONS = 4000;
  private static final int[] SEQUENTIAL_BUDGETS = {100, 200, 400, 800, 1600, 3200};
  private static final int OPENING_MOVES = 6;
  private static final int MOST_MOVES = 44;

  private NetworkBatchBenchmark() {}

  public static void main(String[] args) throws IOException {
    Network network = Network.load(Path.of(args[0]));
    List<Strategy> settings = new ArrayList<>();
    for (int budget : SEQUENTIAL_BUDGETS) {
      settings.add(Strategy.uct().simulations(budget).network(network));
    }
    for (String setting : Arrays.copyOfRange(args, 2, args.length)) {
      int[] parts = Arrays.stream(setting.split("x", -1)).mapToInt(Integer::parseInt).toArray();
      settings.add(
          Strategy.uct()
              .rollouts(parts[0])
              .batchWidth(parts[1])
              .pipelineDepth(parts[2])
              .network(network));
    }
    try (Engine engine = Engine.builder().devices(Devices.jvm()).hostThreads(1).open()) {
      List<double[]> regrets =
          IntStream.range(0, Integer.parseInt(args[1]))
              .parallel()
              .mapToObj(seed -> regrets(engine, network, settings, position(engine, network, seed)))
              .toList();
      for (int i = 0; i < settings.size(); i++) {
        int setting = i;
        print(settings.get(i), regrets.stream().mapToDouble(row -> row[setting]).toArray());
      }
    }
  }

  private static Game position(Engine engine, Network network, int seed) {
    Random random = new Random(seed * 0x9E37_79B9L);
    Strategy player = Strategy.gumbel().simulations(16).network(network);
    while (true) {
      int moves = OPENING_MOVES + random.nextInt(MOST_MOVES - OPENING_MOVES);
      Game position = RandomMoves.after(new Othello(), OPENING_MOVES, random);
      for (int ply = OPENING_MOVES; ply < moves && !position.isOver(); ply++) {
        position.play(engine.search(position, player).move());
      }
      if (!position.isOver() && States.legalMoves(position).length > 1) {
        return position;
      }
    }
  }

  private static double[] regrets(
      Engine engine, Network network, List<Strategy> settings, Game position) {
    int[] choices =
        settings.stream().mapToInt(one -> engine.search(position, one).move()).toArray();
    if (Arrays.stream(choices).distinct().count() == 1) {
      return new double[choices.length];
    }
    Map<Integer, Double> values = new HashMap<>();
    for (int choice : choices) {
      values.computeIfAbsent(choice, move -> value(engine, network, position, move));
    }
    double best = values.values().stream().mapToDouble(value -> value).max().orElseThrow();
    return Arrays.stream(choices).mapToDouble(move -> best - values.get(move)).toArray();
  }

  private static double value(Engine engine, Network network, Game position, int move) {
    Game after = States.copy(position);
    after.play(move);
    if (after.isOver()) {
      return after.score(position.player());
    }
    Strategy reference = Strategy.uct().simulations(REFERENCE_SIMULATIONS).network(network);
    double value = engine.search(after, reference).value();
    return after.player() == position.player() ? value : 1 - value;
  }

  private static void print(Strategy setting, double[] regrets) {
    double mean = Arrays.stream(regrets).average().orElseThrow();
    double squares = Arrays.stream(regrets).map(regret -> (regret - mean) * (regret - mean)).sum();
    System.out.printf(
        Locale.ROOT,
        "%s: regret %.2f +- %.2f thousandths of a win (95%%)%n",
        setting,
        1e3 * mean,
        1e3 * 1.96 * Math.sqrt(squares / (regrets.length - 1)) / Math.sqrt(regrets.length));
  }
}
