package dev.manyplay.benchmarks;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.arena.Dealer;
import dev.manyplay.games.Pig;
import dev.manyplay.learn.Network;
import dev.manyplay.search.Strategy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Plays a network alone against Pig's optimal policy, which value iteration finds. The arguments
 * are the network's file and the number of games; the seats alternate.
 */
public final class PigBenchmark {
  private static final int GOAL = 100;
  private static final int HOLD = 0;
  private static final int ROLL = 7;

  /** The mover's chance to win, by own points, the other's, and the turn's. */
  private final double[][][] chance = new double[GOAL][GOAL][GOAL];

  /** The network's moves so far, by position. */
  private final Map<Long, Integer> chosen = new HashMap<>();

  private PigBenchmark() {
    // A position depends on those with more points, and on those with the same two scores.
    for (int sum = 2 * GOAL - 2; sum >= 0; sum--) {
      for (int own = Math.max(0, sum - GOAL + 1); own <= sum / 2; own++) {
        double change = 1;
        while (change > 1e-12) {
          change = Math.max(sweep(own, sum - own), sweep(sum - own, own));
        }
      }
    }
  }

  private double sweep(int own, int other) {
    double before = chance[own][other][0];
    for (int turn = GOAL - 1 - own; turn >= 0; turn--) {
      chance[own][other][turn] = Math.max(byRolling(own, other, turn), byHolding(own, other, turn));
    }
    return Math.abs(chance[own][other][0] - before);
  }

  private double byRolling(int own, int other, int turn) {
    double sum = byHolding(own, other, 0);
    for (int face = 2; face <= 6; face++) {
      sum += own + turn + face >= GOAL ? 1 : chance[own][other][turn + face];
    }
    return sum / 6;
  }

  private double byHolding(int own, int other, int turn) {
    return 1 - chance[other][own + turn][0];
  }

  /** Returns the network's score. */
  private float play(Engine engine, Strategy player, int seat, Dealer dealer) {
    Game game = new Pig();
    int[] banked = new int[2];
    int turn = 0;
    while (!game.isOver()) {
      int mover = game.player();
      int own = banked[mover];
      int other = banked[1 - mover];
      int optimal = byRolling(own, other, turn) >= byHolding(own, other, turn) ? ROLL : HOLD;
      int move =
          mover != seat
              ? optimal
              : chosen.computeIfAbsent(
                  States.hash(game), unseen -> engine.search(game, player).move());
      game.play(move);
      if (move == HOLD) {
        banked[mover] += turn;
        turn = 0;
      } else {
        int face = dealer.draw(game);
        game.play(face);
        turn = face == 1 ? 0 : turn + face;
      }
    }
    return game.score(seat);
  }

  public static void main(String[] args) throws IOException {
    Strategy player = Strategy.policy(Network.load(Path.of(args[0])));
    int games = Integer.parseInt(args[1]);
    PigBenchmark pig = new PigBenchmark();
    double won = 0;
    try (Engine engine = Engine.builder().devices(Devices.jvm()).hostThreads(1).open()) {
      for (int game = 0; game < games; game++) {
        won += pig.play(engine, player, game % 2, new Dealer(game));
      }
    }
    System.out.printf(
        Locale.ROOT,
        "optimal play wins %.2f%% going first; the network wins %.2f%% +- %.2f of %d games against it%n",
        100 * pig.chance[0][0][0],
        100 * won / games,
        98 / Math.sqrt(games),
        games);
  }
}
