package dev.manyplay.internal.tree;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.kernel.Terminates;

/**
 * The policy that a search has made of a network's priors at the root: each logit plus a multiple
 * of the move's value (Danihelka, Guez, Schrittwieser and Silver, 2022). A move without visits gets
 * a mix of the network's estimate and the values of the others.
 */
@Terminates
public final class ImprovedPolicy {
  /** The largest gap between two logits, which keeps their weights normal floats. */
  private static final float WIDEST_GAP = 40;

  /** The paper's c_scale, for values that have been stretched to span 0 to 1. */
  private static final float VALUE_SCALE = 0.2f;

  /** Values closer than this are not stretched further, since they differ mostly by noise. */
  private static final float LEAST_RANGE = 0.3f;

  private final Tree tree;
  private final float unvisited;
  private final float best;

  /** The logits that a difference of 1 in value is worth. */
  final float valueWeight;

  ImprovedPolicy(Tree tree) {
    this.tree = tree;
    int visits = 0;
    int most = 0;
    float priors = 0;
    float expected = 0;
    float highest = 0;
    float lowest = 1;
    for (int child = tree.firstChild(tree.root); child != Tree.NONE; child = tree.sibling(child)) {
      if (tree.visits(child) > 0) {
        float value = tree.value(child);
        visits += tree.visits(child);
        most = Math.max(most, tree.visits(child));
        priors += tree.prior(child);
        expected += tree.prior(child) * value;
        highest = Math.max(highest, value);
        lowest = Math.min(lowest, value);
      }
    }
    float others = visits == 0 ? 0 : (float) visits * expected / priors;
    unvisited = (tree.estimate(tree.root) + others) / (float) (visits + 1);
    best = Math.max(highest, unvisited);
    float range = Math.max(highest - lowest, LEAST_RANGE);
    valueWeight = (float) (Halving.VALUE_WEIGHT + most) * VALUE_SCALE / range;
  }

  /** Returns a root child's probability, but for a factor that all have in common. */
  public float weight(int child) {
    float value = tree.visits(child) > 0 ? tree.value(child) : unvisited;
    return tree.prior(child) * ExactMath.exp(Math.max(valueWeight * (value - best), -WIDEST_GAP));
  }
}
