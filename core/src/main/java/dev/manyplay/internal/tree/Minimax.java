package dev.manyplay.internal.tree;

import dev.manyplay.Game;
import dev.manyplay.internal.kernel.Terminates;

/**
 * Keeps in each node the scores of the leaf that best play leads to: the implicit minimax of
 * Lanctot, Winands, Pepels and Sturtevant (2014), with each seat maximising its own. A mean follows
 * a refutation only slowly, which wastes the accuracy of leaves with many rollouts.
 */
@Terminates
final class Minimax {
  private Minimax() {}

  /** Follows {@link Tree#backUp} of the same leaf. */
  static void backUp(Tree tree, int leaf, int[] scores, int at) {
    if (tree.proven(leaf)) {
      for (int seat = 0; seat < tree.shape.players; seat++) {
        tree.words[tree.minimaxAt(leaf) + seat] = tree.outcome(leaf, seat);
      }
    } else if (tree.visits(leaf) == 1 || tree.firstChild(leaf) == Tree.NONE) {
      // In a full tree a leaf is visited many times.
      for (int seat = 0; seat < tree.shape.players; seat++) {
        int word = tree.minimaxAt(leaf) + seat;
        tree.words[word] += (scores[at + seat] - tree.words[word]) / tree.visits(leaf);
      }
    }
    int node = tree.parent(leaf);
    while (node != Tree.NONE && refresh(tree, node)) {
      node = tree.parent(node);
    }
  }

  /** Returns whether the node's scores may have changed. */
  private static boolean refresh(Tree tree, int node) {
    int mover = tree.mover(tree.firstChild(node));
    if (mover == Game.CHANCE) {
      average(tree, node);
      return true;
    }
    boolean complete = tree.untried(node) == 0;
    int best = Tree.NONE;
    int bestScore = -1;
    for (int child = tree.firstChild(node); child != Tree.NONE; child = tree.sibling(child)) {
      int score = tree.words[tree.minimaxAt(child) + mover];
      if (tree.visits(child) == 0) {
        complete = false;
      } else if (score > bestScore) {
        bestScore = score;
        best = child;
      }
    }
    // A move that has no scores yet may still be as good as the node was thought to be.
    return (complete || bestScore > tree.words[tree.minimaxAt(node) + mover])
        && copy(tree, tree.minimaxAt(best), node);
  }

  private static void average(Tree tree, int node) {
    for (int seat = 0; seat < tree.shape.players; seat++) {
      long sum = 0;
      long visits = 0;
      for (int child = tree.firstChild(node); child != Tree.NONE; child = tree.sibling(child)) {
        sum += (long) tree.visits(child) * tree.words[tree.minimaxAt(child) + seat];
        visits += tree.visits(child);
      }
      tree.words[tree.minimaxAt(node) + seat] = (int) (sum / visits);
    }
  }

  private static boolean copy(Tree tree, int from, int node) {
    boolean changed = false;
    for (int seat = 0; seat < tree.shape.players; seat++) {
      int word = tree.minimaxAt(node) + seat;
      changed |= tree.words[word] != tree.words[from + seat];
      tree.words[word] = tree.words[from + seat];
    }
    return changed;
  }
}
