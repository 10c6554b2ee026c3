package dev.manyplay.internal.learn;

import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.GameSurvey;
import dev.manyplay.internal.network.SymmetryException;
import dev.manyplay.internal.search.SearchConfig;
import dev.manyplay.internal.tree.Algorithm;
import java.lang.System.Logger.Level;

/** What a run does in each cycle: its settings, and all that follows from them and its game. */
final class Recipe {
  /** Of self-play and the gate. Another would train other networks from the same seed. */
  static final int SEARCH_VERSION = 1;

  /** The cycles in the replay window. Each cycle goes through the window once. */
  static final int WINDOW = 2;

  static final double WEIGHT_DECAY = 0.1;

  private static final int LONGEST_OPENING = 32;
  private static final double STRAYS_PER_GAME = 2;
  private static final double MOST_STRAYS_PER_MOVE = 0.1;

  /** From this many turns on a game counts as long, and values are carried back over more moves. */
  private static final int LONG_GAME = 80;

  /** With this many games a run is meant for a GPU, on which even a small gate takes a while. */
  private static final int MANY_GAMES = 4096;

  private static final int MOST_CYCLES = 32;

  /** The highest learning rate at the batch below. A smaller batch is noisier, and gets less. */
  private static final double RATE = 3e-3;

  private static final double RATE_BATCH = 8192;
  private static final double WARM_UP_UPDATES = 100;
  private static final double STEADY_UPDATES = 4000;

  /** The running average of the weights spans this part of the updates so far, up to a limit. */
  private static final double AVERAGED_SHARE = 0.015;

  private static final double MOST_AVERAGED_UPDATES = 4000;

  final TrainingConfig config;
  final GameSurvey survey;
  final Encoding encoding;
  final NetworkShape shape;
  final SampleLayout sample;

  /** The moves of each game in a cycle. */
  final int moves;

  final int cyclesPerRound;

  /** The samples of one update. */
  final int batch;

  Recipe(TrainingConfig config) {
    this.config = config;
    survey = survey(config);
    encoding = survey.encoding();
    shape = encoding.shape(config.width, config.depth);
    sample = new SampleLayout(encoding);
    moves = survey.meanTurns() < LONG_GAME ? 8 : 16;
    batch = Math.min(config.batch, samplesPerCycle());
    // The gate takes as long as its longest game, so longer games get longer rounds.
    int leastCycles = config.games < MANY_GAMES ? 4 : 12;
    cyclesPerRound = Math.max(leastCycles, Math.min(survey.mostTurns() / moves, MOST_CYCLES));
    long mostGames = (Integer.MAX_VALUE - 64L) / ((long) WINDOW * moves * sample.words);
    if (config.games > mostGames) {
      throw new IllegalArgumentException(
          "the replay window of this game holds the samples of at most "
              + mostGames / NetworkShape.TILE * NetworkShape.TILE
              + " games, not "
              + config.games);
    }
  }

  /** A start in the middle of a game is seldom symmetric, and no reason to refuse it. */
  private static GameSurvey survey(TrainingConfig config) {
    try {
      return GameSurvey.of(config.start, config.seed);
    } catch (SymmetryException e) {
      System.getLogger("dev.manyplay")
          .log(Level.WARNING, "training without symmetries: " + e.getMessage());
      return GameSurvey.withoutSymmetries(config.start, config.seed);
    }
  }

  int samplesPerCycle() {
    return config.games * moves;
  }

  /** Returns where a cycle's samples lie in the replay window. */
  int samplesAt(long cycle) {
    return (int) (cycle % WINDOW) * samplesPerCycle() * sample.words;
  }

  int updatesPerCycle() {
    return WINDOW * samplesPerCycle() / batch;
  }

  /** Returns the most random moves that a game begins with, so that bad play is covered too. */
  int longestOpening() {
    return Math.min(LONGEST_OPENING, (int) (1.5 * survey.meanTurns()));
  }

  /** Returns the weight, in a value target, of what followed a position against its own search. */
  float lambda() {
    return (float) Math.max(0.85, Math.min(1 - 6 / survey.meanTurns(), 0.95));
  }

  /** Returns how often self-play makes a random move in place of the search's. */
  float stray() {
    return (float) Math.min(STRAYS_PER_GAME / survey.meanTurns(), MOST_STRAYS_PER_MOVE);
  }

  /** Returns a search that ends after so many simulations beside the root's. */
  static SearchConfig search(int simulations) {
    SearchConfig search = new SearchConfig(Algorithm.GUMBEL);
    search.version = SEARCH_VERSION;
    search.rollouts = simulations + 1L;
    search.rolloutsPerLeaf = 1;
    search.exploration = 1;
    return search;
  }

  /**
   * Returns the learning rate of an update, counted from 1. It does not depend on the run's length,
   * so a run is the beginning of any longer one. Averaging the weights does what a final decay
   * would.
   */
  double rate(long update) {
    double peak = RATE * Math.sqrt(Math.sqrt(batch / RATE_BATCH));
    return peak
        * Math.min(1, (double) update / WARM_UP_UPDATES)
        / Math.sqrt(1 + (double) update / STEADY_UPDATES);
  }

  /** Returns the weight of an update in the running average of the weights, which is what plays. */
  static double averaging(long update) {
    return 1 / (1 + Math.min((double) update * AVERAGED_SHARE, MOST_AVERAGED_UPDATES));
  }
}
