package dev.manyplay.internal.learn;

import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.GameSurvey;
import dev.manyplay.internal.search.SearchConfig;
import dev.manyplay.internal.tree.Algorithm;

/** What a run does in each cycle: its settings, and all that follows from them and its game. */
final class Recipe {
  static double knob(String name, double otherwise) {
    return Double.parseDouble(System.getProperty("knob." + name, "" + otherwise));
  }

  /** The moves of each game in a cycle. */
  final int moves = (int) knob("moves", 4);

  /** The cycles in the replay window. Each cycle goes through the window once. */
  final int window = (int) knob("window", 2);

  final float lambda = (float) knob("lambda", 0.7);
  final float stray = (float) knob("stray", 0.05);

  final TrainingConfig config;
  final GameSurvey survey;
  final Encoding encoding;
  final NetworkShape shape;
  final SampleLayout sample;
  final int cyclesPerRound;

  /** The samples of one update. */
  final int batch;

  Recipe(TrainingConfig config) {
    this.config = config;
    survey = GameSurvey.of(config.start, config.seed);
    encoding = survey.encoding();
    shape = encoding.shape(config.width, config.depth);
    sample = new SampleLayout(encoding);
    batch = Math.min(config.batch, samplesPerCycle());
    // The gate takes as long as its longest game, so longer games get longer rounds.
    cyclesPerRound = (int) knob("cycles", Math.max(8, Math.min(survey.mostTurns() / moves, 32)));
    long mostGames = (Integer.MAX_VALUE - 64L) / ((long) window * moves * sample.words);
    if (config.games > mostGames) {
      throw new IllegalArgumentException(
          "the replay window of this game holds the samples of at most "
              + mostGames / NetworkShape.TILE * NetworkShape.TILE
              + " games, not "
              + config.games);
    }
  }

  int samplesPerCycle() {
    return config.games * moves;
  }

  /** Returns where a cycle's samples lie in the replay window. */
  int samplesAt(long cycle) {
    return (int) (cycle % window) * samplesPerCycle() * sample.words;
  }

  int updatesPerCycle() {
    return window * samplesPerCycle() / batch;
  }

  int longestOpening() {
    return (int) knob("opening", Math.min(16, (int) (survey.meanTurns() * 3 / 4)));
  }

  /** Returns a search that ends after so many simulations beside the root's. */
  SearchConfig search(int simulations) {
    SearchConfig search = new SearchConfig(Algorithm.GUMBEL);
    search.rollouts = simulations + 1L;
    search.rolloutsPerLeaf = 1;
    search.exploration = (float) knob("c", 1);
    search.considered = (int) knob("considered", 16);
    search.valueScale = (float) knob("scale", 0.1);
    search.leastRange = (float) knob("range", 0.1);
    return search;
  }

  /**
   * Returns the learning rate of an update, counted from 1. It does not depend on the run's length,
   * so a run is the beginning of any longer one.
   */
  double rate(long update) {
    double warmUp = Math.min(1, update / knob("warm", 200));
    double total = knob("cosine", 0);
    double decay =
        total > 0
            ? 0.01 + 0.495 * (1 + StrictMath.cos(Math.PI * Math.min(1, update / total)))
            : StrictMath.pow(1 + update / knob("decay", 4000), -knob("power", 0.5));
    return knob("rate", 2e-3) * warmUp * decay;
  }

  /** Returns the weight of an update in the running average of the weights, which is what plays. */
  double averaging(long update) {
    return 1 / (1 + Math.min(update * knob("ema", 0.03), knob("emaMost", 4000)));
  }
}
