package dev.manyplay.internal.search;

import java.util.ArrayList;
import java.util.List;

/** Explicit values of the settings that a strategy can leave open. */
record Batching(int rolloutsPerLeaf, int width, int depth) {
  static final int MOST_PER_LEAF = 1024;
  static final int MOST_WIDTH = 1024;

  /** With fewer batches, one that is late costs a large part of the search. */
  static final int FEWEST_BATCHES = 8;

  /** However many rollouts a leaf has, it is worth about this many leaves of one. */
  private static final double MOST_WORTH = 16;

  /** A search that waits for results only this many times has a quarter of its worth. */
  private static final double FEW_ROUNDS = 3;

  /** Returns the powers of two for each setting that is open, with those that are given. */
  static List<Batching> choices(SearchConfig config) {
    List<Batching> choices = new ArrayList<>();
    for (int each : values(config.rolloutsPerLeaf, config.guided() ? 1 : MOST_PER_LEAF)) {
      for (int width : values(config.width, MOST_WIDTH)) {
        for (int depth : values(config.depth, 2)) {
          choices.add(new Batching(each, width, depth));
        }
      }
    }
    return choices;
  }

  private static List<Integer> values(int given, int most) {
    List<Integer> powers = new ArrayList<>();
    for (int power = 1; power <= most; power *= 2) {
      powers.add(power);
    }
    return given == SearchConfig.AUTOMATIC ? powers : List.of(given);
  }

  long rollouts() {
    return (long) rolloutsPerLeaf * width;
  }

  /** Returns whether the other is this one, or has one of its settings halved or doubled. */
  boolean isNextTo(Batching other) {
    return ratio(rolloutsPerLeaf, other.rolloutsPerLeaf)
            * ratio(width, other.width)
            * ratio(depth, other.depth)
        <= 2;
  }

  private static int ratio(int one, int other) {
    return Math.max(one, other) / Math.min(one, other);
  }

  /** Estimates how many simulations of a sequential search play as well as so many batches. */
  double worth(double batches) {
    double leafWorth = (1 + MOST_WORTH) / (1 + MOST_WORTH / rolloutsPerLeaf);
    double blindness = 1 + FEW_ROUNDS * depth / batches;
    double safety = Math.min(1, batches / FEWEST_BATCHES);
    return batches * width * leafWorth * safety / (blindness * blindness);
  }

  SearchConfig applyTo(SearchConfig config) {
    SearchConfig batched = config.copy();
    batched.rolloutsPerLeaf = rolloutsPerLeaf;
    batched.width = width;
    batched.depth = depth;
    return batched;
  }
}
