package dev.manyplay.benchmarks;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.Standing;
import dev.manyplay.games.Hearts;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.search.Strategy;
import java.util.Locale;

/**
 * Plays sequential UCT against its version 1, whose opponents learn from what they cannot see.
 *
 * <p>Arguments: {@code hearts} or {@code fog} ({@link FoggyFour}), simulations, games and a seed.
 */
public final class HiddenBenchmark {
  private HiddenBenchmark() {}

  public static void main(String[] args) {
    if (args.length != 4 || !args[0].matches("hearts|fog")) {
      throw new IllegalArgumentException("give hearts or fog, simulations, games and a seed");
    }
    Game start = args[0].equals("fog") ? new FoggyFour() : new Hearts();
    Strategy sound = Strategy.parse("uct:sims=" + args[1]);
    Strategy first = sound.batchWidth(1).pipelineDepth(1);
    Wrappers.unwrap(first).version = 1;
    Match match =
        Match.of(start, sound, first)
            .games(Integer.parseInt(args[2]))
            .seed(Long.parseLong(args[3]));
    try (Engine engine = Engine.open(Devices.jvm())) {
      Standing result = engine.match(match).standing();
      System.out.printf(
          Locale.ROOT,
          "%d wins, %d draws, %d losses: Elo %+.1f +- %.1f%n",
          result.wins(),
          result.draws(),
          result.losses(),
          result.elo().elo(),
          result.elo().error());
    }
  }
}
