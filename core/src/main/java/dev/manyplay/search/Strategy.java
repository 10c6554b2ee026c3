package dev.manyplay.search;

import dev.manyplay.internal.engine.Arguments;
import dev.manyplay.internal.engine.Wrapper;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.search.Difficulty;
import dev.manyplay.internal.search.SearchConfig;
import dev.manyplay.internal.tree.Algorithm;
import dev.manyplay.internal.tree.Halving;
import dev.manyplay.learn.Network;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * How to choose a move: an algorithm, a budget and constants. Immutable; each setting returns a new
 * strategy. UCT and Gumbel need {@link #rollouts} or {@link #time}.
 */
public final class Strategy extends Wrapper<SearchConfig> {
  private final SearchConfig config;

  private Strategy(SearchConfig config) {
    super(config);
    this.config = config;
  }

  /** UCT with proven wins and losses, or PUCT where an evaluator or a network gives priors. */
  public static Strategy uct() {
    return new Strategy(new SearchConfig(Algorithm.UCT));
  }

  /** Gumbel sequential halving at the root and UCT below it, for small budgets of rollouts. */
  public static Strategy gumbel() {
    return new Strategy(new SearchConfig(Algorithm.GUMBEL));
  }

  /**
   * A uniformly random legal move, as a match's weakest player. It takes no settings but {@link
   * #priors}, with which it draws by the moves' weights.
   */
  public static Strategy random() {
    return new Strategy(new SearchConfig(Algorithm.RANDOM));
  }

  /** The move that a network finds likeliest, with no search. It takes no settings but a seed. */
  public static Strategy policy(Network network) {
    SearchConfig config = new SearchConfig(Algorithm.POLICY);
    config.model = Wrappers.unwrap(network);
    return new Strategy(config);
  }

  /**
   * Reads a strategy such as {@code random}, {@code uct:sims=200,c=1.4}, {@code uct:time=20ms} or
   * {@code gumbel:sims=32,net=FILE}, which loads the file.
   *
   * @throws IllegalArgumentException naming the part that is wrong
   */
  public static Strategy parse(String text) {
    return StrategyParser.parse(text);
  }

  /** Sets a budget that gives the same tree on any devices. An evaluator's leaf counts as one. */
  public Strategy rollouts(long rollouts) {
    Arguments.checkRange("rollouts", rollouts, 1, Long.MAX_VALUE);
    return with(
        next -> {
          next.rollouts = rollouts;
          next.nanos = 0;
        });
  }

  /**
   * Sets a budget of leaves with one rollout or evaluation each. Unless a width or a depth is set,
   * each is scored before the next is selected, which makes the most of a small budget and is the
   * fastest player in matches.
   */
  public Strategy simulations(int leaves) {
    return rolloutsPerLeaf(1).rollouts(leaves).with(next -> next.inSimulations = true);
  }

  /** Sets a budget of time from the call, in place of one of rollouts. */
  public Strategy time(Duration time) {
    Arguments.checkSearchTime(time);
    if (config.algorithm == Algorithm.GUMBEL) {
      throw new IllegalArgumentException(
          "gumbel divides a known number of rollouts, so it takes no time budget; use uct");
    }
    return with(
        next -> {
          next.nanos = time.toNanos();
          next.rollouts = 0;
          next.inSimulations = false;
        });
  }

  /** Sets the weight of exploration against scores of 0 to 1. */
  public Strategy exploration(double constant) {
    if (!(constant == 0 || (constant >= 0.001 && constant <= 1000))) {
      throw new IllegalArgumentException(
          "the exploration constant must be 0 or from 0.001 to 1000, not " + constant);
    }
    return with(next -> next.exploration = (float) constant);
  }

  /** Fixes the rollouts of each leaf, which by default grow with the tree. */
  public Strategy rolloutsPerLeaf(int rollouts) {
    Arguments.checkRange("rollouts for each leaf", rollouts, 1, 1 << 16);
    return with(next -> next.rolloutsPerLeaf = rollouts);
  }

  /** Fixes the leaves of each batch, which by default grow with the tree. */
  public Strategy batchWidth(int leaves) {
    Arguments.checkRange("the batch width", leaves, 1, 1 << 16);
    return with(next -> next.width = leaves);
  }

  /** Sets how many batches may be out at once; with 1, nothing is selected while one runs. */
  public Strategy pipelineDepth(int batches) {
    Arguments.checkRange("the pipeline depth", batches, 1, 64);
    return with(next -> next.depth = batches);
  }

  /** Sets how many root moves Gumbel considers, 16 by default. */
  public Strategy considered(int moves) {
    if (config.algorithm != Algorithm.GUMBEL) {
      throw new IllegalArgumentException("only gumbel has a number of moves to consider");
    }
    Arguments.checkRange("the moves considered", moves, 1, Halving.MAX_CANDIDATES);
    return with(next -> next.considered = moves);
  }

  /** Scores each rollout after this many players' moves from its leaf. */
  public Strategy horizon(int moves) {
    Arguments.checkRange("the horizon", moves, 0, Integer.MAX_VALUE);
    return with(next -> next.horizon = moves);
  }

  /**
   * Sets personality priors, a row for each seat or one row for all. The weights that the game
   * makes of them steer rollouts, and the choice by its {@link #bias}.
   */
  public Strategy priors(float[][] priors) {
    float[][] copy = new float[priors.length][];
    for (int row = 0; row < copy.length; row++) {
      copy[row] = priors[row].clone();
      if (copy[row].length != copy[0].length) {
        throw new IllegalArgumentException(
            "row " + row + " has " + copy[row].length + " priors, but row 0 has " + copy[0].length);
      }
      for (float prior : copy[row]) {
        if (!Float.isFinite(prior)) {
          throw new IllegalArgumentException("row " + row + " has the prior " + prior);
        }
      }
    }
    return config.algorithm == Algorithm.RANDOM
        ? new Strategy(config.with(next -> next.priors = copy))
        : with(next -> next.priors = copy);
  }

  /**
   * Sets how much score the player gives up for a move whose weight is e times another's: 0.05 by
   * default with {@link #priors}, and else 0. A proven win is still taken, and a proven loss
   * avoided.
   */
  public Strategy bias(double score) {
    float checked = share("the bias", score);
    return with(next -> next.bias = checked);
  }

  /**
   * Lets the player give up this much score at random, so that its games differ. Each search of one
   * {@link Searcher} draws anew; otherwise the draw follows from the seed and the position.
   */
  public Strategy variety(double score) {
    float checked = share("the variety", score);
    return with(next -> next.variety = checked);
  }

  /**
   * Sets the difficulty, from 1 for a beginner to 10, the default, for the strategy's full
   * strength. Lower levels search less and sometimes slip, alike on every machine, and need no
   * budget.
   */
  public Strategy level(int level) {
    Arguments.checkRange("the level", level, 1, Difficulty.BEST);
    return with(next -> next.level = level);
  }

  private static float share(String name, double score) {
    if (!(score == 0 || (score >= 0.0001 && score <= 1))) {
      throw new IllegalArgumentException(name + " must be 0 or from 0.0001 to 1, not " + score);
    }
    return (float) score;
  }

  /** Lets an evaluator give the leaves priors, and scores in place of rollouts. */
  public Strategy evaluator(Evaluator evaluator) {
    Objects.requireNonNull(evaluator);
    return with(next -> next.evaluator = evaluator);
  }

  /** Scores leaves and guides the search with a trained network, in place of rollouts. */
  public Strategy network(Network network) {
    Objects.requireNonNull(network);
    return with(next -> next.model = Wrappers.unwrap(network));
  }

  /** Limits the tree, to 256 MiB by default. A full tree stops growing, and the search goes on. */
  public Strategy memoryCap(long bytes) {
    Arguments.checkRange("the memory cap", bytes, 4096, 8L << 30);
    return with(next -> next.memoryCap = bytes);
  }

  /** Sets the seed of a search, 0 by default. A match uses its own. */
  public Strategy seed(long seed) {
    // A policy draws the hidden cards that its network sees.
    return config.algorithm == Algorithm.POLICY
        ? new Strategy(config.with(next -> next.seed = seed))
        : with(next -> next.seed = seed);
  }

  /**
   * Returns the text that {@link #parse} reads, which cannot hold an evaluator or a seed. A network
   * that was not loaded from a file is named by its checksum.
   */
  @Override
  public String toString() {
    return config.toString();
  }

  private Strategy with(Consumer<SearchConfig> change) {
    if (config.algorithm == Algorithm.RANDOM) {
      throw new IllegalArgumentException("random takes no settings but priors");
    }
    if (config.algorithm == Algorithm.POLICY) {
      throw new IllegalArgumentException("policy does not search, so it takes only a network");
    }
    return new Strategy(config.with(change));
  }
}
