package dev.manyplay.internal.search;

import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What the parts of a search take on one engine, and the batching that makes most of a budget. */
final class SearchCosts {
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
    return Collections.max(
        Batching.choices(config),
        Comparator.comparingDouble(one -> one.worth(config, config.nanos / periodNanos(one))));
  }

  /** Predicts how many times as much a strategy is worth with this batching as without. */
  double gain(SearchConfig config, Batching batching) {
    return batching.worth(config, config.nanos / periodNanos(batching))
        / Batching.worth(config, (double) config.nanos, this::periodNanos);
  }

  /** Predicts the time from one batch to the next. */
  double periodNanos(Batching batching) {
    double host = leafNanos * batching.width();
    double devices = nanos(batching.rollouts());
    return batching.depth() == 1 ? host + devices : Math.max(host, devices);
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
