package dev.manyplay.benchmarks;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.arena.GameRecord;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Othello;
import dev.manyplay.games.Yinsh;
import dev.manyplay.search.Strategy;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Times one match on each of several devices, after a warm-up there.
 *
 * <p>Arguments: GAME STRATEGY, then GAMES@DEVICE for each run, as in {@code connect4 uct:sims=1000
 * 32768@opencl:0 32768@jvm}.
 */
public final class MatchBenchmark {
  private MatchBenchmark() {}

  public static void main(String[] args) {
    Game start = game(args[0]);
    Strategy player = Strategy.parse(args[1]);
    for (int i = 2; i < args.length; i++) {
      String[] run = args[i].split("@", -1);
      try (Engine engine =
          Engine.open(run[1].equals("gpu") ? Devices.gpus() : Devices.of(run[1]))) {
        warmUp(engine, start, player, run[1].equals("jvm"));
        AtomicLong tallied = new AtomicLong();
        Match match =
            Match.of(start, player, player)
                .games(Integer.parseInt(run[0]))
                .keepRecords()
                .onProgress(standing -> tallied.set(System.nanoTime()));
        long begun = System.nanoTime();
        MatchResult result = engine.match(match);
        print(args[0] + " " + player, result, (double) (tallied.get() - begun) / 1e9);
      }
    }
  }

  private static void warmUp(Engine engine, Game start, Strategy player, boolean jvm) {
    Strategy quick = player.rollouts(20);
    long begun = System.nanoTime();
    do {
      engine.match(Match.of(start, quick, quick).games(32).horizon(30));
    } while (jvm && System.nanoTime() - begun < 2_000_000_000);
    System.out.printf(
        Locale.ROOT, "warm after %.1f s%n", (double) (System.nanoTime() - begun) / 1e9);
  }

  private static Game game(String name) {
    return switch (name) {
      case "connect4" -> new ConnectFour();
      case "othello" -> new Othello();
      case "yinsh" -> new Yinsh();
      case "clans" -> new Clans();
      default -> throw new IllegalArgumentException("no game " + name);
    };
  }

  private static void print(String match, MatchResult result, double seconds) {
    System.out.printf(
        Locale.ROOT,
        "%s, %d games: %.2f s, %d simulations, %.2f M/s, checksum %016x, first 64 games %08x%n",
        match,
        result.standing().games(),
        seconds,
        result.standing().simulations(),
        (double) result.standing().simulations() / seconds / 1e6,
        result.standing().checksum(),
        result.records().stream().limit(64).map(GameRecord::moves).toList().hashCode());
    result.report().devices().forEach(share -> System.out.println("  " + share));
    result.report().failures().forEach(failure -> System.out.println("  " + failure));
  }
}
