package dev.manyplay.internal.tree;

import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.MoveList;

/**
 * Tries each move of a leaf for a win at once. A network gives almost no prior to a kind of win
 * that self-play never reached, and PUCT alone would then never visit it.
 */
@Terminates
final class WinningMoves {
  /** Small enough that a descent which comes before the proof takes the win too. */
  private static final float OTHER_PRIOR = 0x1p-20f;

  private WinningMoves() {}

  /**
   * Returns the leaf's child that wins, with its move played, or else the leaf as it was.
   *
   * @param spare has room for a state from {@code at}
   */
  static int descend(Tree tree, Simulator simulator, int leaf, int[] spare, int at) {
    if (tree.proven(leaf) || simulator.game.isOver() || simulator.player() == Game.CHANCE) {
      return leaf;
    }
    int mover = simulator.player();
    simulator.listSomeMoves();
    MoveList legal = simulator.list;
    if (leaf != tree.root && !tree.hasRoom(legal.size())) {
      return leaf;
    }
    simulator.slot.store(spare, at);
    int index = 0;
    while (index < legal.size() && !wins(simulator, mover, legal.move(index))) {
      simulator.slot.load(spare, at);
      index++;
    }
    if (index == legal.size()) {
      return leaf;
    }
    tree.expand(leaf, mover, legal);
    int winner = tree.find(leaf, legal.move(index), mover);
    for (int child = tree.firstChild(leaf); child != Tree.NONE; child = tree.sibling(child)) {
      tree.setPrior(child, child == winner ? 1 : OTHER_PRIOR);
    }
    tree.addPending(winner, 1);
    return winner;
  }

  private static boolean wins(Simulator simulator, int mover, int move) {
    simulator.play(move);
    return simulator.game.isOver() && simulator.score(mover) == Simulator.SCORE_ONE;
  }
}
