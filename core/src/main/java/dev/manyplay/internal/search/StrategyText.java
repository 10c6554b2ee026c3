package dev.manyplay.internal.search;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.tree.Algorithm;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes a strategy as it is parsed. Journals hold this text, so old settings keep their form. */
final class StrategyText {
  private StrategyText() {}

  /** Names a network by this file, or without one by its checksum. */
  static String of(SearchConfig config, @Nullable Path file) {
    String name = config.algorithm.name().toLowerCase(Locale.ROOT);
    StringJoiner text = new StringJoiner(",", name + ":", "").setEmptyValue(name);
    int each = config.rolloutsPerLeaf;
    boolean sims =
        (config.inSimulations || config.version == 1 || each > 1)
            && each > 0
            && config.rollouts > 0
            && config.rollouts % each == 0
            && config.rollouts / each <= SearchConfig.MOST_LEAVES;
    add(text, sims, "sims", config.rollouts / each);
    add(
        text,
        !sims && config.rollouts > 0 && config.algorithm != Algorithm.POLICY,
        "rollouts",
        config.rollouts);
    String millis = BigDecimal.valueOf(config.nanos, 6).stripTrailingZeros().toPlainString();
    add(text, config.nanos > 0, "time", millis + "ms");
    add(text, config.exploration != SearchConfig.AUTOMATIC, "c", config.exploration);
    add(text, each > (sims ? 1 : 0), "leaf", each);
    add(text, config.width != SearchConfig.AUTOMATIC, "width", config.width);
    add(text, config.depth != SearchConfig.AUTOMATIC, "depth", config.depth);
    add(
        text,
        config.considered != SearchConfig.DEFAULT_CONSIDERED,
        "considered",
        config.considered);
    add(text, config.horizon != Simulator.NO_HORIZON, "horizon", config.horizon);
    add(text, config.memoryCap != SearchConfig.DEFAULT_MEMORY, "memory", config.memoryCap);
    add(text, config.priorsPerPlayer() > 0, "priors", write(config.priors));
    add(text, config.bias != SearchConfig.AUTOMATIC, "bias", config.bias);
    add(text, config.variety > 0, "variety", config.variety);
    add(text, config.isHandicapped(), "level", config.level);
    add(text, config.evaluator != null, "evaluator", "custom");
    if (config.model != null) {
      text.add("net=" + (file == null ? "%016x".formatted(config.model.checksum()) : file));
    }
    return text.toString();
  }

  private static String write(float[][] priors) {
    StringJoiner rows = new StringJoiner(";");
    for (float[] row : priors) {
      StringJoiner values = new StringJoiner("/");
      for (float prior : row) {
        values.add(Float.toString(prior));
      }
      rows.add(values.toString());
    }
    return rows.toString();
  }

  private static void add(StringJoiner text, boolean wanted, String key, Object value) {
    if (wanted) {
      text.add(key + "=" + value);
    }
  }
}
