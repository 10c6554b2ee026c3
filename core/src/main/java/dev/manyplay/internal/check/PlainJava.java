package dev.manyplay.internal.check;

import dev.manyplay.Game;
import dev.manyplay.internal.game.LoadedGame;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.rollout.BatchConfig;
import dev.manyplay.internal.rollout.RolloutKernels;
import dev.manyplay.internal.rollout.Rollouts;
import dev.manyplay.internal.state.StateLayout;

/**
 * Plays a batch's rollouts on the user's own position: no copy, no twin class and no kernel has a
 * part in it. Afterwards the position holds what it did before. An object graph cannot be put back,
 * so there the rollouts play on copies.
 */
public final class PlainJava {
  private PlainJava() {}

  /** Returns the plies of one position's rollouts, then each seat's sum of scores. */
  public static long[] totals(BatchConfig request, int index) {
    Game position = request.positions[index];
    Simulator simulator = simulator(request, index, standIn(position, position));
    int[] start = new int[simulator.slot.words];
    simulator.slot.store(start, 0);
    if (simulator.game instanceof LoadedGame) {
      simulator.slot.load(start, 0);
    }
    long[] totals = new long[1 + simulator.maxPlayers];
    for (long rollout = 0; rollout < request.rolloutsEach; rollout++) {
      try {
        simulator.random.start(request.firstRollout + rollout);
        if (request.observer != RolloutKernels.OBSERVER_TO_MOVE) {
          simulator.redraw(request.observer);
        } else if (!simulator.game.isOver()) {
          simulator.redraw(simulator.player());
        }
        simulator.playOut(request.horizon);
        totals[0] += simulator.plies;
        for (int seat = 0; seat < simulator.seats(); seat++) {
          totals[1 + seat] += simulator.score(seat);
        }
      } finally {
        simulator.slot.load(start, 0);
      }
    }
    return totals;
  }

  /** Returns a game to play on, wrapped unless its words can be put back into the same objects. */
  static Game standIn(Game position, Game game) {
    return Rollouts.kernel(position).layout() instanceof StateLayout layout
            && layout.variable().isEmpty()
        ? game
        : new LoadedGame(game);
  }

  /** Returns a simulator of a game, with the random stream and priors of one of the positions. */
  static Simulator simulator(BatchConfig request, int index, Game game) {
    Simulator simulator = new Simulator(game);
    simulator.random.family(request.seed, request.keys == null ? index : request.keys[index]);
    if (request.priors.length > 0) {
      float[][] priors = request.priors[index % request.priors.length];
      int perPlayer = priors.length == 0 ? 0 : priors[0].length;
      int[] words = new int[simulator.maxPlayers * perPlayer];
      for (int player = 0; player < Math.min(priors.length, simulator.maxPlayers); player++) {
        for (int i = 0; i < Math.min(priors[player].length, perPlayer); i++) {
          words[player * perPlayer + i] = Float.floatToIntBits(priors[player][i]);
        }
      }
      simulator.priors.view(words, 0, perPlayer);
    }
    return simulator;
  }
}
