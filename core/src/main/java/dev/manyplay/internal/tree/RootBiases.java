package dev.manyplay.internal.tree;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.playout.RandomStream;

/**
 * Gives each root move a bias, which is added to its value wherever moves are compared and never
 * reported. It is the sum of the player's liking for the move, noise for variety, and a slip.
 */
@Terminates
final class RootBiases {
  /** Outweighs any difference in value. */
  private static final float SLIP = 2;

  /** Lighter moves count as this part of the heaviest, which bounds the logarithm. */
  private static final float LEAST_SHARE = 0x1p-20f;

  /** Some devices take denormal weights for zero. */
  private static final float LEAST_WEIGHT = 0x1p-100f;

  private RootBiases() {}

  static void assign(
      Tree tree, int mover, MoveList legal, RandomStream random, SearchSettings settings) {
    float strength = settings.real(SearchSettings.BIAS);
    float variety = settings.real(SearchSettings.VARIETY);
    boolean slips = random.nextFloat() < settings.real(SearchSettings.SLIP_CHANCE);
    int slip = slips ? legal.pickIndex(random) : -1;
    float heaviest = LEAST_WEIGHT;
    for (int i = 0; i < legal.size(); i++) {
      heaviest = Math.max(heaviest, legal.weight(i));
    }
    for (int i = 0; i < legal.size(); i++) {
      float share = Math.max(legal.weight(i), heaviest * LEAST_SHARE) / heaviest;
      float bias = strength * ExactMath.log(share) + variety * random.nextFloat();
      tree.setBias(tree.find(tree.root, legal.move(i), mover), i == slip ? SLIP : bias);
    }
  }
}
