package dev.manyplay.internal.tree;

/**
 * The default batches of a search, and the constants that suit them. They depend on the leaves in
 * the tree alone, so a search is the beginning of any longer one.
 */
public final class BatchDefaults {
  private static final int LEAST_WIDTH = 8;

  /** About as many leaves as the host selects during one round trip to a GPU. */
  private static final int USUAL_WIDTH = 32;

  private static final int MOST_WIDTH = 256;
  private static final int MOST_PER_LEAF = 64;

  /** The leaves of one rollout each. Twice as many then get two, and so on. */
  private static final int FIRST_LEAVES = 128;

  /** A network's batch is at most this part of the tree. */
  private static final int NETWORK_SHARE = 32;

  private static final float GUIDED_LOSS = 0.1f;

  private BatchDefaults() {}

  /** Each leaf of a batch is chosen without the others' results, so wide batches cost strength. */
  public static int width(int leaves) {
    int affordable = Math.min(leaves / 8, USUAL_WIDTH + leaves / 512);
    return Math.max(LEAST_WIDTH, Math.min(affordable, MOST_WIDTH));
  }

  /** A network's tree is deep and narrow, and gains at most a level with each batch. */
  public static int networkWidth(int leaves) {
    return Math.max(LEAST_WIDTH, Math.min(leaves / NETWORK_SHARE, MOST_WIDTH));
  }

  /** A power of two, so that the batches of several searches merge. */
  public static int rolloutsPerLeaf(int leaves) {
    return Math.min(
        1 << (31 - Integer.numberOfLeadingZeros(1 + leaves / FIRST_LEAVES)), MOST_PER_LEAF);
  }

  /** Returns about how many leaves so many rollouts make, as they grow with the tree. */
  public static long leavesOf(long rollouts) {
    long leaves = 0;
    long left = rollouts;
    for (int each = 1; each < MOST_PER_LEAF; each *= 2) {
      long more = Math.min((long) FIRST_LEAVES * each, left / each);
      leaves += more;
      left -= more * each;
    }
    return leaves + left / MOST_PER_LEAF;
  }

  /** The mean of more rollouts is less noisy, so it needs less exploring. */
  public static float exploration(int rolloutsPerLeaf) {
    return 0.125f + 0.625f / (float) Math.sqrt((float) rolloutsPerLeaf);
  }

  /** The best of single rollouts is mere luck, so minimax counts only as their noise falls. */
  public static float minimaxWeight(int rolloutsPerLeaf) {
    return 0.7f - 0.7f / (float) Math.sqrt((float) rolloutsPerLeaf);
  }

  /**
   * A leaf that is out counts as one lost rollout, whatever number of them it will bring. With
   * priors, a whole loss would send much of a batch to moves that they rule out.
   */
  static float virtualLoss(TreeShape shape, int rolloutsPerLeaf) {
    return (shape.guided && !shape.firstVersion ? GUIDED_LOSS : 1) / (float) rolloutsPerLeaf;
  }
}
