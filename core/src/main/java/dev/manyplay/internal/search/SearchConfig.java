package dev.manyplay.internal.search;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.schedule.Settings;
import dev.manyplay.internal.tree.Algorithm;
import dev.manyplay.internal.tree.SearchSettings;
import dev.manyplay.internal.tree.TreeShape;
import dev.manyplay.search.Evaluator;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a strategy, and their defaults.
 *
 * <p>Defaults depend on the size of the tree alone, never on the budget or the devices. So a search
 * is the beginning of any longer one, and a timed search can be repeated by its count of rollouts.
 */
public final class SearchConfig extends Settings<SearchConfig> {
  /** Changes whenever equal inputs may give another tree or another game. */
  public static final int VERSION = 1;

  public static final int MOST_LEAVES = 1 << 30;

  static final int AUTOMATIC = -1;
  static final int DEFAULT_CONSIDERED = 16;
  static final long DEFAULT_MEMORY = 256L << 20;

  private static final int LEAST_WIDTH = 8;

  /** About as many leaves as the host selects during one round trip to a GPU. */
  private static final int USUAL_WIDTH = 32;

  private static final int MOST_WIDTH = 256;
  private static final int MOST_PER_LEAF = 64;

  public final Algorithm algorithm;
  public long rollouts;
  public long nanos;
  public float exploration = AUTOMATIC;
  public int rolloutsPerLeaf = AUTOMATIC;
  public int width = AUTOMATIC;
  public int depth = AUTOMATIC;
  public int considered = DEFAULT_CONSIDERED;
  public int horizon = Simulator.NO_HORIZON;
  public float[][] priors = {};
  public @Nullable Evaluator evaluator;
  public @Nullable Model model;
  public long memoryCap = DEFAULT_MEMORY;
  public long seed;

  /** For a network only. Noise serves to explore, so only self-play has any. */
  public float gumbelNoise;

  public SearchConfig(Algorithm algorithm) {
    this.algorithm = algorithm;
    rollouts = algorithm == Algorithm.POLICY ? 1 : 0;
  }

  /** Returns itself, once it has checked that its settings go together. */
  public SearchConfig checked() {
    if (algorithm != Algorithm.RANDOM && rollouts == 0 && nanos == 0) {
      throw new IllegalArgumentException(
          this + " has no budget; give it rollouts (sims=1000) or a time (time=20ms)");
    }
    if (evaluator != null && model != null) {
      throw new IllegalArgumentException("give an evaluator or a network, not both");
    }
    if (guided() && (rolloutsPerLeaf > 1 || horizon != Simulator.NO_HORIZON)) {
      throw new IllegalArgumentException(
          (model == null ? "an evaluator" : "a network")
              + " replaces rollouts, so it takes no horizon and no rollouts for each leaf");
    }
    if (model != null && priorsPerPlayer() > 0) {
      throw new IllegalArgumentException("a network replaces rollouts, so it takes no priors");
    }
    if (rollouts / rolloutsPerLeaf(MOST_LEAVES) > MOST_LEAVES) {
      throw new IllegalArgumentException(
          rollouts + " rollouts make more than 2^30 leaves; give each leaf more of them");
    }
    return this;
  }

  /**
   * Writes the {@link SearchSettings} for leaves of {@code each} rollouts, but for their budget.
   */
  public void write(int[] words, int at, int each, int priorsAt) {
    words[at + SearchSettings.ALGORITHM] = algorithm.code;
    words[at + SearchSettings.CONSIDERED] = considered;
    words[at + SearchSettings.EXPLORATION] = Float.floatToIntBits(exploration(each));
    // A leaf that is out counts as one lost rollout, whatever number of them it will bring.
    words[at + SearchSettings.VIRTUAL_LOSS] = Float.floatToIntBits(1 / (float) each);
    words[at + SearchSettings.MINIMAX_WEIGHT] = Float.floatToIntBits(minimaxWeight(each));
    words[at + SearchSettings.GUMBEL_NOISE] = Float.floatToIntBits(gumbelNoise);
    words[at + SearchSettings.ROLLOUTS_PER_LEAF] = each;
    words[at + SearchSettings.HORIZON] = horizon;
    words[at + SearchSettings.PRIORS_AT] = priorsAt;
    words[at + SearchSettings.PRIORS_PER_PLAYER] = priorsPerPlayer();
  }

  /** Returns whether an evaluator or a network gives scores and priors, in place of rollouts. */
  public boolean guided() {
    return evaluator != null || model != null;
  }

  /** Returns whether a match can play it one leaf at a time, with no host in the loop. */
  public boolean selfContained() {
    return nanos == 0 && evaluator == null && width <= 1 && depth <= 1;
  }

  /** Each leaf of a batch is chosen without the others' results, so wide batches cost strength. */
  int width(int leaves) {
    int affordable = Math.min(leaves / 8, USUAL_WIDTH + leaves / 512);
    return width == AUTOMATIC ? Math.max(LEAST_WIDTH, Math.min(affordable, MOST_WIDTH)) : width;
  }

  int depth() {
    return depth == AUTOMATIC ? 2 : depth;
  }

  /** The default is a power of two, so that the batches of several searches merge. */
  public int rolloutsPerLeaf(int leaves) {
    if (rolloutsPerLeaf != AUTOMATIC) {
      return rolloutsPerLeaf;
    }
    boolean grows = !guided() && algorithm == Algorithm.UCT;
    return grows ? Math.min(Integer.highestOneBit(1 + leaves / 128), MOST_PER_LEAF) : 1;
  }

  /** The mean of more rollouts is less noisy, so it needs less exploring. */
  private float exploration(int rolloutsPerLeaf) {
    if (exploration != AUTOMATIC) {
      return exploration;
    }
    return guided() ? 1 : 0.125f + 0.625f / (float) Math.sqrt(rolloutsPerLeaf);
  }

  /** The best of single rollouts is mere luck, so minimax counts only as their noise falls. */
  private static float minimaxWeight(int rolloutsPerLeaf) {
    return 0.7f - 0.7f / (float) Math.sqrt(rolloutsPerLeaf);
  }

  /** Returns the words that a tree may take; a second such array exists while one is copied. */
  public int treeWords(TreeShape shape) {
    long words = memoryCap / (2 * Integer.BYTES);
    if (words < shape.wordsAfter(1)) {
      throw new IllegalArgumentException(
          "a memory cap of "
              + memoryCap
              + " bytes cannot hold this game's root; it needs "
              + shape.wordsAfter(1) * 2 * Integer.BYTES);
    }
    return (int) words;
  }

  /** Returns a row of priors for each seat in use, or none. */
  float[][] priorsFor(int seats) {
    if (priors.length > 1 && priors.length != seats) {
      throw new IllegalArgumentException(
          priors.length
              + " rows of priors for "
              + seats
              + " players; give one each, or one for all");
    }
    float[][] rows = new float[priors.length == 0 ? 0 : seats][];
    for (int seat = 0; seat < rows.length; seat++) {
      rows[seat] = priors[seat % priors.length];
    }
    return rows;
  }

  public int priorsPerPlayer() {
    return priors.length == 0 ? 0 : priors[0].length;
  }

  /** Returns the priors as a kernel reads them. */
  public int[] priorWords(int seats, int maxPlayers) {
    int[] words = new int[maxPlayers * priorsPerPlayer()];
    int at = 0;
    for (float[] row : priorsFor(seats)) {
      for (float prior : row) {
        words[at++] = Float.floatToIntBits(prior);
      }
    }
    return words;
  }

  /** Returns the text that a strategy is parsed from. */
  @Override
  public String toString() {
    return text(model == null ? null : model.source);
  }

  /** Returns the text that journals keep. It has a network's checksum, as its file may change. */
  public String identity() {
    return text(null);
  }

  private String text(@Nullable Path file) {
    String name = algorithm.name().toLowerCase(Locale.ROOT);
    StringJoiner text = new StringJoiner(",", name + ":", "").setEmptyValue(name);
    int each = rolloutsPerLeaf;
    boolean sims =
        each > 0 && rollouts > 0 && rollouts % each == 0 && rollouts / each <= MOST_LEAVES;
    add(text, sims, "sims", rollouts / each);
    add(text, !sims && rollouts > 0 && algorithm != Algorithm.POLICY, "rollouts", rollouts);
    String millis = BigDecimal.valueOf(nanos, 6).stripTrailingZeros().toPlainString();
    add(text, nanos > 0, "time", millis + "ms");
    add(text, exploration != AUTOMATIC, "c", exploration);
    add(text, each > (sims ? 1 : 0), "leaf", each);
    add(text, width != AUTOMATIC, "width", width);
    add(text, depth != AUTOMATIC, "depth", depth);
    add(text, considered != DEFAULT_CONSIDERED, "considered", considered);
    add(text, horizon != Simulator.NO_HORIZON, "horizon", horizon);
    add(text, memoryCap != DEFAULT_MEMORY, "memory", memoryCap);
    add(text, priorsPerPlayer() > 0, "priors", write(priors));
    add(text, evaluator != null, "evaluator", "custom");
    if (model != null) {
      text.add("net=" + (file == null ? "%016x".formatted(model.checksum()) : file));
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
