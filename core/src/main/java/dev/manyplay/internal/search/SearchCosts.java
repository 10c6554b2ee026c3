package dev.manyplay.internal.search;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What the parts of a search take on one engine, and the batching that makes most of a budget. */
final class SearchCosts {
  static final int MOST_PER_LEAF = 1024;
  static final int MOST_WIDTH = 1024;

  /** With fewer batches, one that is late costs a large part of the search. */
  static final int FEWEST_BATCHES = 8;

  /** However many rollouts a leaf has, it is worth about this many leaves of one. */
  private static final double MOST_WORTH = 16;

  /** A search that waits for results only this many times has a quarter of its worth. */
  private static final double FEW_ROUNDS = 6;

  /** Explicit values of the settings that a strategy can leave open. */
  record Batching(int rolloutsPerLeaf, int width, int depth) {}

  private final double leafNanos;
  private final NavigableMap<Long, Double> batchNanos = new TreeMap<>();

  /**
   * @param leafNanos what the host takes to select a leaf and to back it up
   */
  SearchCosts(double leafNanos) {
    this.leafNanos = leafNanos;
  }

  /** Notes the time of a batch. Noise only adds time, so no smaller batch is taken to be slower. */
  void add(long rollouts, double nanos) {
    batchNanos.headMap(rollouts, false).replaceAll((size, old) -> Math.min(old, nanos));
    batchNanos.put(rollouts, nanos);
  }

  /** Chooses the settings that a strategy with a time budget has left open. */
  Batching best(SearchConfig config) {
    Batching best = new Batching(1, 1, 1);
    double bestWorth = -1;
    int mostPerLeaf = config.guided() ? 1 : MOST_PER_LEAF;
    for (int each : choices(config.rolloutsPerLeaf, mostPerLeaf)) {
      for (int width : choices(config.width, MOST_WIDTH)) {
        for (int depth : choices(config.depth, 2)) {
          Batching batching = new Batching(each, width, depth);
          double worth = worth(batching, config.nanos);
          if (worth > bestWorth) {
            best = batching;
            bestWorth = worth;
          }
        }
      }
    }
    return best;
  }

  private static int[] choices(int given, int most) {
    if (given != SearchConfig.AUTOMATIC) {
      return new int[] {given};
    }
    int[] powers = new int[Integer.numberOfTrailingZeros(most) + 1];
    Arrays.setAll(powers, i -> 1 << i);
    return powers;
  }

  /** Estimates how many simulations of a sequential search would play as well. */
  private double worth(Batching batching, long budgetNanos) {
    double host = leafNanos * batching.width;
    double devices = nanos((long) batching.width * batching.rolloutsPerLeaf);
    double batches = budgetNanos / (batching.depth == 1 ? host + devices : Math.max(host, devices));
    double leafWorth = (1 + MOST_WORTH) / (1 + MOST_WORTH / batching.rolloutsPerLeaf);
    double blindness = 1 + FEW_ROUNDS * batching.depth / batches;
    double safety = Math.min(1, batches / FEWEST_BATCHES);
    return batches * batching.width * leafWorth * safety / (blindness * blindness);
  }

  private double nanos(long rollouts) {
    Map.Entry<Long, Double> below = batchNanos.floorEntry(rollouts);
    Map.Entry<Long, Double> above = batchNanos.higherEntry(rollouts);
    if (below == null || above == null) {
      return below == null
          ? batchNanos.firstEntry().getValue()
          : below.getValue() * rollouts / below.getKey();
    }
    double part = (double) (rollouts - below.getKey()) / (above.getKey() - below.getKey());
    return below.getValue() + part * (above.getValue() - below.getValue());
  }
}
