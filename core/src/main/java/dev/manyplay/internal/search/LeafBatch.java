package dev.manyplay.internal.search;

import dev.manyplay.internal.rollout.RolloutKernels;
import dev.manyplay.internal.tree.Search;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.internal.tree.TreeShape;

/**
 * The leaves of one round trip, in the order selected. Those that are over or proven have their
 * scores at once; the others are asked about, and numbered among themselves.
 */
final class LeafBatch {
  // The counts that begin the array of leaves.
  static final int SELECTED = 0;
  static final int ASKED = 1;

  // The words of an entry after them.
  static final int NODE = 0;
  static final int OVER = 1;
  static final int MOVER = 2;
  static final int MOVE_COUNT = 3;
  static final int LEARNER = 4;

  /** In entry i, the leaf that is the i-th of those asked about. */
  static final int LEAF_ASKED = 5;

  final TreeShape shape;
  final int capacity;
  final int recordWords;
  final int[] leaves;
  final int[] scores;

  /** A key and a packed state, or for a network an observation, for each leaf asked about. */
  final int[] records;

  final int[] moves;
  final float[] priors;
  int rolloutsEach;

  LeafBatch(TreeShape shape, int leafWords, int capacity) {
    this.shape = shape;
    this.capacity = capacity;
    recordWords = RolloutKernels.KEY_WORDS + leafWords;
    int movesEach = shape.guided ? shape.maxMoves : 0;
    if ((long) capacity * Math.max(recordWords, movesEach) > 1 << 28) {
      throw new IllegalArgumentException(
          "a batch of " + capacity + " leaves of this game takes over 1 GiB; lower the width");
    }
    leaves = new int[entry(capacity)];
    scores = new int[capacity * shape.players];
    records = new int[capacity * recordWords];
    moves = new int[capacity * movesEach];
    priors = new float[moves.length];
  }

  static int entry(int leaf) {
    return 2 + 6 * leaf;
  }

  void clear(int rollouts) {
    leaves[SELECTED] = 0;
    leaves[ASKED] = 0;
    rolloutsEach = rollouts;
  }

  /** Returns a batch of such leaves, with as many rollouts each. */
  LeafBatch emptyLike(int leaves) {
    LeafBatch batch = new LeafBatch(shape, recordWords - RolloutKernels.KEY_WORDS, leaves);
    batch.clear(rolloutsEach);
    return batch;
  }

  /** Adds a question about a leaf of another batch. */
  void askAbout(LeafBatch other, int asked) {
    int own = leaves[ASKED]++;
    leaves[entry(own) + LEAF_ASKED] = own;
    System.arraycopy(other.records, asked * recordWords, records, own * recordWords, recordWords);
  }

  int selected() {
    return leaves[SELECTED];
  }

  int asked() {
    return leaves[ASKED];
  }

  int leafAsked(int asked) {
    return leaves[entry(asked) + LEAF_ASKED];
  }

  int moveCount(int leaf) {
    return leaves[entry(leaf) + MOVE_COUNT];
  }

  void backUp(Search search) {
    for (int leaf = 0; leaf < selected(); leaf++) {
      int at = entry(leaf);
      int node = leaves[at + NODE];
      if (moveCount(leaf) > 0) {
        search.tree.guide(
            node, leaves[at + MOVER], moves, priors, leaf * shape.maxMoves, moveCount(leaf));
      }
      search.backUp(
          node, scores, leaf * shape.players, leaves[at + OVER] != 0, leaves[at + LEARNER]);
    }
  }

  void abandon(Tree tree) {
    for (int leaf = 0; leaf < selected(); leaf++) {
      tree.abandon(leaves[entry(leaf) + NODE]);
    }
  }
}
