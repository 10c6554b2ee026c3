package dev.manyplay.internal.tree;

import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Terminates;

/**
 * Selects the untried siblings of a new leaf, without a descent for each. In a wide batch those
 * descents are most of the host's work, and with no results between them they mostly end alike.
 */
@Terminates
public final class Siblings {
  private Siblings() {}

  /** Returns whether a leaf of a closed tree without priors has a sibling to add. */
  public static boolean remain(Tree tree, int leaf) {
    int parent = tree.parent(leaf);
    return parent != Tree.NONE
        && tree.mover(leaf) != Game.CHANCE
        && tree.untried(parent) != 0
        && tree.hasRoom(1);
  }

  /** Takes a simulator from the root's position to that of a leaf's parent. */
  public static void playToParent(Tree tree, Simulator simulator, int leaf) {
    int reached = tree.root;
    while (reached != tree.parent(leaf)) {
      int next = leaf;
      while (tree.parent(next) != reached) {
        next = tree.parent(next);
      }
      simulator.play(tree.move(next));
      reached = next;
    }
  }

  /** Returns a leaf's next sibling, and takes a simulator from their parent's position to it. */
  public static int select(Tree tree, Simulator simulator, int leaf) {
    simulator.listSomeMoves();
    int sibling =
        tree.addUntried(tree.parent(leaf), tree.mover(leaf), simulator.list, simulator.random);
    tree.addPendingToPath(sibling, 1);
    simulator.play(tree.move(sibling));
    return sibling;
  }
}
