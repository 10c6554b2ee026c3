package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.Words;

/**
 * Plays random moves from a state, and leaves the state that they lead to. It never goes to a
 * device; it is a kernel so that the rules run with the loop limit.
 */
@Terminates
final class OpeningKernel {
  /** The players' moves to make. */
  static final int TURNS = 0;

  static final int HORIZON = 1;
  static final int CHOICE_SEED = 2;
  static final int LUCK_SEED = 4;

  // Results: a hash of the moves, and 1 unless the game ended.
  static final int PATH = 6;
  static final int GOES_ON = 8;

  static final int STATE = 9;

  private OpeningKernel() {}

  static final class Workspace {
    final Simulator simulator;
    final RandomStream choices = new RandomStream();

    Workspace(Game game) {
      simulator = new Simulator(game);
    }
  }

  /** Without luck, and with a round's fate as the seed, the moves are {@link MatchKernel}'s. */
  @Kernel
  public static void walk(int lane, Workspace workspace, int[] words) {
    Simulator simulator = workspace.simulator;
    RandomStream choices = workspace.choices;
    MoveList legal = simulator.list;
    simulator.slot.load(words, STATE);
    simulator.random.family(Words.getLong(words, LUCK_SEED), 0);
    simulator.random.start(0);
    choices.family(Words.getLong(words, CHOICE_SEED), 1);
    long path = 0;
    int turn = 0;
    for (int ply = 0; ply < simulator.maxPlies && !simulator.game.isOver(); ply++) {
      if (turn >= words[HORIZON] && simulator.game.canScore()) {
        break;
      }
      if (turn == words[TURNS]) {
        words[GOES_ON] = 1;
        break;
      }
      boolean chance = simulator.player() == Game.CHANCE;
      simulator.listSomeMoves();
      choices.start(turn);
      int index = chance ? legal.pickIndex(simulator.random) : choices.nextInt(legal.size());
      int move = legal.move(index);
      path = MatchKernel.hashMove(path, ply, move);
      simulator.play(move);
      turn += chance ? 0 : 1;
    }
    Words.putLong(words, PATH, path);
    simulator.slot.store(words, STATE);
  }
}
