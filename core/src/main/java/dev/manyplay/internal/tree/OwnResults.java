package dev.manyplay.internal.tree;

import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.state.Words;

/**
 * What the searcher has learnt in a pooled tree from the simulations that kept what it can see.
 *
 * <p>A node's usual sum also has the blind simulations of {@link OpponentModel}. They make the
 * searcher's estimate less noisy, but know nothing of its secrets. So they may move it only as far
 * as the noise in its own results.
 */
@Terminates
final class OwnResults {
  static final int WORDS = 3;

  private static final int SAMPLES = Tree.SCORES + 3;
  private static final int SUM = SAMPLES + 1;

  /** The root is no move, so its usual sum is free for the squares of the results. */
  private static final int SQUARES = Tree.SCORES;

  /** Of scores from 0 to 1. It counts as one result, so that the first few are not trusted. */
  private static final float MOST_VARIANCE = 0.25f;

  /** A safe move that takes most visits must not make the risky ones look settled. */
  private static final float LEAST_DEVIATION = 0.2f;

  private static final float STANDARD_ERRORS = 3;

  private OwnResults() {}

  /** Adds the searcher's score to its moves from the leaf up, and to the root. */
  static void backUp(Tree tree, int leaf, int searcher, int score) {
    for (int node = leaf; node != Tree.NONE; node = tree.parent(node)) {
      if (node == tree.root || tree.mover(node) == searcher) {
        tree.words[node + SAMPLES]++;
        add(tree, node + SUM, score);
      }
    }
    add(tree, tree.root + SQUARES, ((long) score * score) >> 24);
  }

  /** Returns the sum of all of a node's samples, held to what the own ones allow. */
  static float limit(Tree tree, int node, float pooledSum) {
    int own = tree.words[node + SAMPLES];
    if (own == 0 || own == tree.samples(node)) {
      return pooledSum;
    }
    float samples = (float) tree.samples(node);
    float mean = real(tree, node + SUM) / (float) own;
    float slack = STANDARD_ERRORS * deviation(tree) / (float) Math.sqrt((float) own);
    return Math.max((mean - slack) * samples, Math.min((mean + slack) * samples, pooledSum));
  }

  /** Returns the standard deviation of the searcher's results. */
  static float deviation(Tree tree) {
    float count = (float) tree.words[tree.root + SAMPLES];
    float sum = real(tree, tree.root + SUM);
    float scatter = real(tree, tree.root + SQUARES) - sum * sum / Math.max(count, 1);
    float variance = (scatter + MOST_VARIANCE) / (count + 1);
    return (float) Math.sqrt(Math.max(variance, LEAST_DEVIATION * LEAST_DEVIATION));
  }

  static int blindSamples(Tree tree, int node) {
    return tree.samples(node) - tree.words[node + SAMPLES];
  }

  static float blindSum(Tree tree, int node) {
    long all = Words.getLong(tree.words, node + Tree.SCORES);
    return (float) (all - Words.getLong(tree.words, node + SUM)) * 0x1p-24f;
  }

  private static float real(Tree tree, int at) {
    return (float) Words.getLong(tree.words, at) * 0x1p-24f;
  }

  private static void add(Tree tree, int at, long amount) {
    Words.putLong(tree.words, at, Words.getLong(tree.words, at) + amount);
  }
}
