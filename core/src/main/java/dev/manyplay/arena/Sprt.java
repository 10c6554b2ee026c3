package dev.manyplay.arena;

import dev.manyplay.internal.stats.ScoreDistribution;
import java.util.Objects;

/**
 * A sequential probability ratio test of whether the challenger is {@code elo1} stronger rather
 * than {@code elo0}.
 *
 * @param alpha how often to promote a challenger that is {@code elo0} stronger
 * @param beta how often to reject one that is {@code elo1} stronger
 */
public record Sprt(Model model, double elo0, double elo1, double alpha, double beta) {
  private static final int MOST_ELO = 500;

  /** The scale of the two hypotheses. */
  public enum Model {
    /** Elo as it follows from the mean score. */
    LOGISTIC,
    /** Normalized Elo, with which a test's length does not depend on the rate of draws. */
    NORMALIZED,
    /** BayesElo, with the rate of draws estimated from the games. It counts single games only. */
    BAYESIAN
  }

  /** Throws {@link IllegalArgumentException} for hypotheses out of order or rates out of range. */
  public Sprt {
    Objects.requireNonNull(model);
    if (!(elo0 >= -MOST_ELO && elo0 < elo1 && elo1 <= MOST_ELO)) {
      throw new IllegalArgumentException(
          "elo0 must be below elo1, and both within 500 of 0, not " + elo0 + " and " + elo1);
    }
    if (!(alpha > 0 && beta > 0 && alpha + beta < 1)) {
      throw new IllegalArgumentException(
          "alpha and beta must be above 0, with a sum below 1, not " + alpha + " and " + beta);
    }
  }

  /** Returns a test with both error rates at 5%. */
  public static Sprt of(Model model, double elo0, double elo1) {
    return new Sprt(model, elo0, elo1, 0.05, 0.05);
  }

  /** Returns the generalised log-likelihood ratio of counts as {@link Elo#of} takes them. */
  public double llr(long... counts) {
    ScoreDistribution sample = new ScoreDistribution(counts);
    return logLikelihood(sample, elo1) - logLikelihood(sample, elo0);
  }

  /** Returns the ratio at or below which the test rejects. */
  public double lowerBound() {
    return StrictMath.log(beta / (1 - alpha));
  }

  /** Returns the ratio at or above which the test promotes. */
  public double upperBound() {
    return StrictMath.log((1 - beta) / alpha);
  }

  public Verdict verdict(double llr) {
    if (llr >= upperBound()) {
      return Verdict.PROMOTE;
    }
    return llr <= lowerBound() ? Verdict.REJECT : Verdict.UNDECIDED;
  }

  private double logLikelihood(ScoreDistribution sample, double elo) {
    return switch (model) {
      case LOGISTIC -> sample.logLikelihoodOfMean(expected(elo));
      case NORMALIZED ->
          sample.logLikelihoodOfShift(
              elo / ScoreDistribution.NORMALIZED_ELO * Math.sqrt(sample.gamesEach()));
      case BAYESIAN -> {
        if (sample.gamesEach() != 1) {
          throw new IllegalArgumentException(
              "the bayesian model takes three counts: losses, draws and wins");
        }
        double loss = sample.share(0);
        double win = sample.share(2);
        double drawElo = 200 * StrictMath.log10((1 - loss) / loss * (1 - win) / win);
        yield sample.logLikelihoodOfMean(
            (1 + expected(elo - drawElo) - expected(-elo - drawElo)) / 2);
      }
    };
  }

  private static double expected(double elo) {
    return 1 / (1 + StrictMath.pow(10, -elo / 400));
  }
}
