package dev.manyplay.internal.search;

import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.schedule.Settings;
import dev.manyplay.internal.state.Words;
import dev.manyplay.internal.tree.Algorithm;
import dev.manyplay.internal.tree.BatchDefaults;
import dev.manyplay.internal.tree.SearchSettings;
import dev.manyplay.internal.tree.TreeShape;
import dev.manyplay.search.Evaluator;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a strategy, and their defaults.
 *
 * <p>Defaults depend on the size of the tree alone, never on the budget or the devices. So a search
 * is the beginning of any longer one, and a timed search can be repeated by its count of rollouts.
 */
public final class SearchConfig extends Settings<SearchConfig> {
  /** Changes whenever equal inputs may give another tree or another game. */
  public static final int VERSION = 2;

  public static final int MOST_LEAVES = 1 << 30;

  static final int AUTOMATIC = -1;
  static final int DEFAULT_CONSIDERED = 16;
  static final long DEFAULT_MEMORY = 256L << 20;

  /** From this many leaves of this many rollouts each, one descent may add several. */
  private static final int LARGE_BATCH = 64;

  /** One descent fills at most this part of a batch. */
  private static final int DESCENTS_PER_BATCH = 16;

  /** The bias of a strategy that has priors. */
  private static final float USUAL_BIAS = 0.05f;

  public final Algorithm algorithm;

  /** Version 1 serves old journals, and training, whose networks must stay the same. */
  public int version = VERSION;

  public long rollouts;

  /** Whether the budget was given as simulations, which makes the default search sequential. */
  public boolean inSimulations;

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
  public float bias = AUTOMATIC;
  public float variety;
  public int level = Difficulty.BEST;

  /** For a network only. Noise serves to explore, so only self-play has any. */
  public float gumbelNoise;

  public SearchConfig(Algorithm algorithm) {
    this.algorithm = algorithm;
    rollouts = algorithm == Algorithm.POLICY ? 1 : 0;
  }

  /** Returns itself, once it has checked that its settings go together. */
  public SearchConfig checked() {
    if (algorithm != Algorithm.RANDOM && rollouts == 0 && nanos == 0 && !isHandicapped()) {
      throw new IllegalArgumentException(
          this + " has no budget; give it rollouts (sims=1000) or a time (time=20ms)");
    }
    if (evaluator != null && model != null) {
      throw new IllegalArgumentException("give an evaluator or a network, not both");
    }
    if (model != null && (rolloutsPerLeaf > 1 || horizon != Simulator.NO_HORIZON)) {
      throw new IllegalArgumentException(
          "a network replaces rollouts, so it takes no horizon and no rollouts for each leaf");
    }
    if (model != null && priorsPerPlayer() > 0 && bias() == 0) {
      throw new IllegalArgumentException(
          "a network replaces rollouts, so priors would do nothing with a bias of 0");
    }
    if (!isHandicapped() && rollouts / rolloutsPerLeaf(MOST_LEAVES) > MOST_LEAVES) {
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
    words[at + SearchSettings.BIAS] = Float.floatToIntBits(bias());
    words[at + SearchSettings.VARIETY] = Float.floatToIntBits(variety);
    words[at + SearchSettings.SLIP_CHANCE] = Float.floatToIntBits(Difficulty.slipChance(level));
    words[at + SearchSettings.GUMBEL_NOISE] = Float.floatToIntBits(gumbelNoise);
    words[at + SearchSettings.ROLLOUTS_PER_LEAF] = each;
    words[at + SearchSettings.HORIZON] = horizon;
    words[at + SearchSettings.PRIORS_AT] = priorsAt;
    words[at + SearchSettings.PRIORS_PER_PLAYER] = priorsPerPlayer();
  }

  /** Writes the settings that stay the same throughout a search. */
  public void writeSchedule(int[] words, int at, GameTraits game) {
    Words.putLong(words, at + SearchSettings.ROLLOUTS, budget());
    words[at + SearchSettings.DEPTH] = depth();
    words[at + SearchSettings.FLAGS] =
        (isSequential() ? SearchSettings.SEQUENTIAL : 0)
            | (shortensProofs(game) ? SearchSettings.SHORTENS : 0)
            | (algorithm != Algorithm.POLICY && !isHandicapped() ? SearchSettings.LOOKS_AHEAD : 0)
            | (width(0) > 1 ? SearchSettings.AUTOMATIC_WIDTH : 0)
            | (leavesGrow() ? SearchSettings.AUTOMATIC_LEAF : 0)
            | (exploration == AUTOMATIC ? SearchSettings.AUTOMATIC_EXPLORATION : 0);
  }

  /** Returns whether an evaluator or a network gives scores and priors, in place of rollouts. */
  public boolean guided() {
    return evaluator != null || model != null;
  }

  /** Returns the options of its tree on the host. */
  public TreeShape.Options treeOptions() {
    TreeShape.Scorer scorer =
        model != null
            ? TreeShape.Scorer.NETWORK
            : evaluator != null ? TreeShape.Scorer.EVALUATOR : TreeShape.Scorer.ROLLOUTS;
    return new TreeShape.Options(version, scorer, true, isBiased());
  }

  /** Returns whether a match can play it in a lane, with no host in the loop. */
  public boolean selfContained() {
    if (nanos > 0 || evaluator != null) {
      return false;
    } else if (model != null && version > 1) {
      return isPlain();
    }
    return isHandicapped() || (width <= 1 && depth <= 1);
  }

  /** Returns whether a lane needs neither batches nor biases for it. Version 1 had none. */
  public boolean isPlain() {
    return version == 1 || algorithm == Algorithm.RANDOM || (isSequential() && !isBiased());
  }

  /** Returns whether each leaf is one rollout or evaluation, and is scored before the next. */
  boolean isSequential() {
    return width(0) == 1 && depth() == 1 && rolloutsPerLeaf(MOST_LEAVES) == 1;
  }

  boolean rollsOutInTree() {
    return isSequential() && !guided();
  }

  /**
   * Only in an unbounded game can long proofs keep a winner from ever winning. Elsewhere a
   * sequential search does without the shortest, which keeps the plain match kernel small.
   */
  private boolean shortensProofs(GameTraits game) {
    return version > 1 && algorithm != Algorithm.POLICY && (game.unbounded() || !isSequential());
  }

  /** Returns whether its level is below the best. */
  boolean isHandicapped() {
    return level < Difficulty.BEST;
  }

  /**
   * Returns whether a search may begin with the last one's subtree. Its visits would raise a level,
   * and outvote the biases that they were made without.
   */
  boolean keepsTree() {
    return algorithm != Algorithm.POLICY && !isBiased();
  }

  /** Returns whether chance has a part in its choice, beyond that of rollouts. */
  boolean varies() {
    return variety > 0 || isHandicapped();
  }

  private boolean isBiased() {
    return bias() > 0 || varies();
  }

  private float bias() {
    return bias != AUTOMATIC ? bias : priorsPerPlayer() > 0 && version > 1 ? USUAL_BIAS : 0;
  }

  /** Returns the most rollouts of a search. */
  public long budget() {
    long budget = rollouts == 0 ? Long.MAX_VALUE : rollouts;
    return isHandicapped() ? Difficulty.simulations(level, leavesAtBest(budget)) : budget;
  }

  /** Returns about how many leaves the best level makes of a budget. */
  private long leavesAtBest(long budget) {
    if (rolloutsPerLeaf != AUTOMATIC) {
      return rollouts == 0 ? budget : Math.max(1, budget / rolloutsPerLeaf);
    }
    return algorithm == Algorithm.UCT && !guided() ? BatchDefaults.leavesOf(budget) : budget;
  }

  /** A user's evaluator is always called with batches, since it may be costly to call at all. */
  private boolean isSequentialByDefault() {
    boolean simulations = inSimulations && rolloutsPerLeaf == 1 && evaluator == null;
    return version > 1
        && (simulations || algorithm == Algorithm.POLICY)
        && width <= 1
        && depth <= 1;
  }

  int width(int leaves) {
    if (isHandicapped() || isSequentialByDefault()) {
      return 1;
    } else if (width != AUTOMATIC) {
      return width;
    }
    return model != null ? BatchDefaults.networkWidth(leaves) : BatchDefaults.width(leaves);
  }

  /**
   * Returns how many siblings may follow the leaf of a descent. Such leaves are worth less, and pay
   * only where devices have rollouts to spare and wait for the host, as these settings suggest.
   */
  int siblings(TreeShape shape) {
    boolean plain = version > 1 && algorithm == Algorithm.UCT && !shape.guided && !shape.open;
    boolean large = width >= LARGE_BATCH && rolloutsPerLeaf >= LARGE_BATCH && !isHandicapped();
    return plain && large ? width / DESCENTS_PER_BATCH - 1 : 0;
  }

  int depth() {
    if (isHandicapped() || isSequentialByDefault()) {
      return 1;
    }
    // Host threads evaluate a network only while the search waits, so a second batch gains nothing.
    return depth != AUTOMATIC ? depth : model != null ? 1 : 2;
  }

  public int rolloutsPerLeaf(int leaves) {
    if (leavesGrow()) {
      return BatchDefaults.rolloutsPerLeaf(leaves);
    }
    return isHandicapped() || rolloutsPerLeaf == AUTOMATIC ? 1 : rolloutsPerLeaf;
  }

  private boolean leavesGrow() {
    return rolloutsPerLeaf == AUTOMATIC
        && algorithm == Algorithm.UCT
        && !guided()
        && !isHandicapped();
  }

  private float exploration(int rolloutsPerLeaf) {
    if (exploration != AUTOMATIC) {
      return exploration;
    }
    return guided() ? 1 : BatchDefaults.exploration(rolloutsPerLeaf);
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
    return StrategyText.of(this, model == null ? null : model.source);
  }

  /** Returns the text that journals keep. It has a network's checksum, as its file may change. */
  public String identity() {
    return StrategyText.of(this, null);
  }
}
