package dev.manyplay.benchmarks;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.States;
import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Hex;
import dev.manyplay.games.Othello;
import dev.manyplay.games.Pig;
import dev.manyplay.games.Yinsh;
import dev.manyplay.learn.Network;
import dev.manyplay.learn.Round;
import dev.manyplay.learn.Round.Phase;
import dev.manyplay.learn.Training;
import dev.manyplay.learn.TrainingResult;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.ArrayConnectFour;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The figures of docs/learning.md. Its arguments are one of:
 *
 * <ul>
 *   <li>{@code train GAME SECONDS OUT [SOLVED]}: trains on the GPUs with the default settings,
 *       after a tiny run that builds the kernels; with 0 seconds it does only that;
 *   <li>{@code solved GAME NETWORK SOLVED SIMULATIONS}: scores a Connect Four network.
 * </ul>
 *
 * SOLVED has a line for each position: its set, its moves, its score and the columns that keep it.
 */
public final class LearningBenchmark {
  /** The curve has a point each time that the seconds have grown by this factor. */
  private static final double CURVE_STEP = 1.12;

  private static final int LAST_CHAMPIONS = 8;

  private record Champion(Network network, double seconds) {}

  private LearningBenchmark() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Game start = game(args[1]);
    if (args[0].equals("solved")) {
      Network network = Network.load(Path.of(args[2]));
      Strategy search =
          Strategy.gumbel().rollouts(Long.parseLong(args[4])).batchWidth(1).pipelineDepth(1);
      System.out.printf(
          "%d wrong alone, %d with %s simulations%n",
          wrong(start, Strategy.policy(network), Path.of(args[3])),
          wrong(start, search.network(network), Path.of(args[3])),
          args[4]);
      return;
    }
    for (Champion champion : train(start, Integer.parseInt(args[2]), Path.of(args[3]))) {
      if (args.length > 4) {
        System.out.printf(
            Locale.ROOT,
            "  %.1f s: %d wrong%n",
            champion.seconds,
            wrong(start, Strategy.policy(champion.network), Path.of(args[4])));
      }
    }
  }

  private static List<Champion> train(Game start, int seconds, Path out) throws IOException {
    List<Champion> curve = new ArrayList<>();
    try (Engine engine = Engine.open(Devices.gpus())) {
      engine.train(Training.of(start).games(64).simulations(2).rounds(1)).join();
      if (seconds == 0) {
        return curve;
      }
      long begun = System.nanoTime();
      TrainingResult result =
          engine
              .train(
                  Training.of(start)
                      .time(Duration.ofSeconds(seconds))
                      .onChampion(
                          network -> {
                            double now = (double) (System.nanoTime() - begun) / 1e9;
                            if (curve.isEmpty()
                                || now > CURVE_STEP * curve.get(curve.size() - 1).seconds) {
                              curve.add(new Champion(network, now));
                            }
                          }))
              .join();
      double wall = (double) (System.nanoTime() - begun) / 1e9;
      curve.add(new Champion(result.champion(), wall));
      result.champion().save(out);
      print(start, result, wall);
    }
    return curve;
  }

  private static void print(Game start, TrainingResult result, double wall) {
    List<Round> rounds = result.rounds();
    double selfPlay = seconds(rounds, Phase.SELF_PLAY);
    double training = seconds(rounds, Phase.TRAINING);
    System.out.printf(
        Locale.ROOT,
        "%s: %d rounds in %.1f s, %.0f M positions, %.1f M simulations/s, %d promotions, checksum %016x%n"
            + "  self-play %.1f%%, training %.1f%%, gate %.1f%%, on %s; failures %s%n  Elo %s%n  last champions %s%n",
        start.getClass().getSimpleName(),
        rounds.size(),
        wall,
        (double) result.positions() / 1e6,
        (double) rounds.stream().mapToLong(Round::simulations).sum() / selfPlay / 1e6,
        result.promotions(),
        result.champion().checksum(),
        100 * selfPlay / wall,
        100 * training / wall,
        100 * seconds(rounds, Phase.GATE) / wall,
        rounds.get(0).report(Phase.SELF_PLAY).devices().stream()
            .map(Report.Share::compiler)
            .toList(),
        rounds.stream()
            .flatMap(
                round ->
                    Stream.of(Phase.values())
                        .flatMap(phase -> round.report(phase).failures().stream()))
            .distinct()
            .toList(),
        rounds.stream()
            .filter(round -> (rounds.size() - round.number()) % (1 + rounds.size() / 12) == 0)
            .map(round -> round.number() + ":" + Math.round(round.elo()))
            .toList(),
        rounds.stream()
            .filter(Round::promoted)
            .skip(Math.max(0, result.promotions() - LAST_CHAMPIONS))
            .map(round -> "%d:%016x".formatted(round.number(), round.checksum()))
            .toList());
  }

  private static double seconds(List<Round> rounds, Phase phase) {
    return rounds.stream().mapToDouble(round -> round.report(phase).seconds()).sum();
  }

  /** Counts the positions in which a player's move loses the result. */
  private static long wrong(Game start, Strategy player, Path solved) throws IOException {
    try (Engine engine = Engine.builder().devices(Devices.jvm()).hostThreads(1).open()) {
      return Files.readAllLines(solved).parallelStream()
          .map(line -> line.strip().split(" ", -1))
          .filter(
              fields -> {
                Game position = States.copy(start);
                fields[1].chars().forEach(column -> position.play(column - '1'));
                return fields[3].indexOf('1' + engine.search(position, player).move()) < 0;
              })
          .count();
    }
  }

  private static Game game(String name) throws ReflectiveOperationException {
    return switch (name) {
      case "connect4" -> new ConnectFour();
      case "array4" -> new ArrayConnectFour();
      case "othello" -> new Othello();
      case "hex9" -> new Hex(9);
      case "yinsh" -> new Yinsh();
      case "clans" -> new Clans();
      case "pig" -> new Pig();
      case "hearts" -> new Hearts();
      default -> Class.forName(name).asSubclass(Game.class).getConstructor().newInstance();
    };
  }
}
