package dev.manyplay.internal.learn;

import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.network.MoveTable;
import dev.manyplay.internal.tree.ImprovedPolicy;
import dev.manyplay.internal.tree.Search;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.internal.tree.TreeShape;

/**
 * Turns one lane's searches into samples. The policy target is the search's improved policy. The
 * value target is the mean of its moves' values under that policy. Part of a workspace.
 */
@Terminates
final class SampleWriter {
  /** Sums of scores drop this many bits, so that a thousand of them fit an int. */
  private static final int COARSER = 4;

  final SampleLayout layout;
  private final float[] values;

  SampleWriter(SampleLayout layout) {
    this.layout = layout;
    values = new float[layout.players];
  }

  /** Returns the words of the sums: a tree has only the mover's scores, and a sample needs all. */
  int sumWords(TreeShape shape) {
    return shape.maxMoves * layout.players;
  }

  void clearSums(int moves, int[] sums, int at) {
    for (int i = 0; i < moves * layout.players; i++) {
      sums[at + i] = 0;
    }
  }

  /** Credits a leaf's scores to the root's move above it. */
  void add(Tree tree, int leaf, int[] scores, int[] sums, int at) {
    if (leaf != tree.root) {
      int child = leaf;
      while (tree.parent(child) != tree.root) {
        child = tree.parent(child);
      }
      for (int seat = 0; seat < scores.length; seat++) {
        sums[at + offset(tree, child) + seat] += scores[seat] >> COARSER;
      }
    }
  }

  /** The root's children are the first nodes after it. */
  private int offset(Tree tree, int child) {
    return ((child - tree.root) / tree.shape.nodeWords - 1) * layout.players;
  }

  void copyObservation(int[] observations, int row, int[] samples, int sample) {
    int words = layout.movesAt - layout.observationAt;
    for (int i = 0; i < words; i++) {
      samples[sample + layout.observationAt + i] = observations[row * words + i];
    }
  }

  /** Writes the targets of a search that has ended. */
  void write(
      Search search, int[] sums, int at, int[] input, int movesAt, int[] samples, int sample) {
    Tree tree = search.tree;
    ImprovedPolicy policy = search.improvedPolicy();
    for (int seat = 0; seat < values.length; seat++) {
      values[seat] = 0;
    }
    float total = 0;
    float visited = 0;
    int count = 0;
    for (int child = tree.firstChild(tree.root); child != Tree.NONE; child = tree.sibling(child)) {
      float weight = policy.weight(child);
      total += weight;
      count++;
      int visits = tree.visits(child);
      if (visits > 0) {
        visited += weight;
        for (int seat = 0; seat < values.length; seat++) {
          int mean = (sums[at + offset(tree, child) + seat] / visits) << COARSER;
          values[seat] += weight * (float) (tree.proven(child) ? tree.outcome(child, seat) : mean);
        }
      }
    }
    for (int seat = 0; seat < values.length; seat++) {
      samples[sample + seat] =
          search.isSolved() ? tree.outcome(tree.root, seat) : (int) (values[seat] / visited);
    }
    count = count > layout.mostMoves ? 0 : count;
    samples[sample + layout.countAt()] = count;
    int child = tree.firstChild(tree.root);
    for (int i = 0; i < count; i++, child = tree.sibling(child)) {
      int share = (int) (policy.weight(child) / total * SampleLayout.SHARE_ONE + 0.5f);
      samples[sample + layout.movesAt + i] =
          (MoveTable.output(input, movesAt, tree.move(child)) << 16) | share;
    }
  }
}
