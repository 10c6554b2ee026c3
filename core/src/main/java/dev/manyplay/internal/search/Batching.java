package dev.manyplay.internal.search;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Explicit values of the settings that a strategy can leave open. */
record Batching(int rolloutsPerLeaf, int width, int depth) {
  static final int MOST_PER_LEAF = 1024;
  static final int MOST_WIDTH = 1024;

  /** With fewer batches the tree stays shallow, and one that is late costs much of the search. */
  static final int FEWEST_BATCHES = 8;

  /** However many rollouts a leaf has, it is worth about this many leaves of one. */
  private static final double MOST_WORTH = 32;

  /** A search that waits for results only this many times has a quarter of its worth. */
  private static final double FEW_ROUNDS = 2;

  /** The same with priors, whose search follows long lines and can extend each once in a round. */
  private static final double FEW_GUIDED_ROUNDS = 20;

  /**
   * How much more than the defaults a batching must promise. The estimate can be that far off for a
   * game, and the defaults also follow a tree that is kept and playouts that get shorter.
   */
  static final double MARGIN = 1.5;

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
  double worth(SearchConfig config, double batches) {
    return batches * batchWorth() * efficiency(config, batches, depth);
  }

  /**
   * Estimates the same for a strategy whose batches may grow, as the defaults do.
   *
   * @param cost of a batch, in the budget's unit
   */
  static double worth(SearchConfig config, double budget, ToDoubleFunction<Batching> cost) {
    Batching last = at(config, SearchConfig.MOST_LEAVES);
    double left = budget;
    double batches = 0;
    double total = 0;
    for (int leaves = 0; left > 0; ) {
      Batching next = at(config, leaves);
      double each = cost.applyAsDouble(next);
      boolean rest = next.equals(last) || each >= left;
      double count = rest ? left / each : 1;
      batches += count;
      total += count * next.batchWorth();
      left = rest ? 0 : left - each;
      leaves += next.width;
    }
    return total == 0 ? 0 : total * efficiency(config, batches, config.depth());
  }

  private static Batching at(SearchConfig config, int leaves) {
    return new Batching(config.rolloutsPerLeaf(leaves), config.width(leaves), config.depth());
  }

  private double batchWorth() {
    return width * (1 + MOST_WORTH) / (1 + MOST_WORTH / rolloutsPerLeaf);
  }

  private static double efficiency(SearchConfig config, double batches, int depth) {
    double blindness = 1 + (config.guided() ? FEW_GUIDED_ROUNDS : FEW_ROUNDS) * depth / batches;
    double safety = Math.min(1, batches / FEWEST_BATCHES);
    return safety * safety / (blindness * blindness);
  }

  SearchConfig applyTo(SearchConfig config) {
    SearchConfig batched = config.copy();
    batched.rolloutsPerLeaf = rolloutsPerLeaf;
    batched.width = width;
    batched.depth = depth;
    return batched;
  }
}
