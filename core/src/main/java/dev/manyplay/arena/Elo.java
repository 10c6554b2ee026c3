package dev.manyplay.arena;

import dev.manyplay.internal.stats.ScoreDistribution;
import java.util.Arrays;

/**
 * How much stronger the challenger is.
 *
 * @param score its mean result, from 0 to 1
 * @param elo the logistic Elo difference, which stops at about 1,200 either way
 * @param error half the width of the 95% interval; if {@link #isOneSided}, the way to its one bound
 * @param normalizedElo the difference in units of the results' spread
 * @param normalizedError half the width of its 95% interval
 * @param los the likelihood of superiority, from 0 to 1
 */
public record Elo(
    double score,
    double elo,
    double error,
    double normalizedElo,
    double normalizedError,
    double los) {

  private static final double LEAST_SCORE = 0.001;

  /**
   * Estimates from counts that run from worst to best: three (losses, draws and wins), five (pairs
   * that scored 0, 0.5, 1, 1.5 and 2), or 2n + 1 for rounds of n games.
   *
   * @throws IllegalArgumentException if the counts are negative, all zero, or even in number
   */
  public static Elo of(long... counts) {
    ScoreDistribution sample = new ScoreDistribution(counts);
    double mean = sample.mean();
    double deviation = Math.sqrt(sample.variance());
    double standardError = deviation / Math.sqrt(sample.size());
    double margin = ScoreDistribution.Z_95 * standardError;
    double elo = logistic(mean);
    double error = (logistic(mean + margin) - logistic(mean - margin)) / 2;
    double seenMean = sample.seenMean();
    boolean oneSided = Math.min(seenMean, 1 - seenMean) <= LEAST_SCORE;
    if (oneSided) {
      elo = logistic(seenMean);
      error = Math.abs(elo - logistic(sample.boundOfMean(seenMean > 0.5 ? 0 : 1, 0.05)));
    } else if (Arrays.stream(counts).filter(count -> count > 0).count() == 1) {
      // Results that are all alike have no spread, yet others may be merely unseen.
      double unseen = 1 - StrictMath.pow(0.025, 1 / sample.size());
      error = (logistic(mean + unseen * (1 - mean)) - logistic(mean - unseen * mean)) / 2;
    }
    double scale = ScoreDistribution.NORMALIZED_ELO / (deviation * Math.sqrt(sample.gamesEach()));
    return new Elo(
        oneSided ? seenMean : mean,
        elo,
        error,
        (mean - 0.5) * scale,
        margin * scale,
        normalBelow((mean - 0.5) / standardError));
  }

  /**
   * Returns whether the score is so near 0 or 1 that Elo is at the end of its scale. All that is
   * known, with 95% confidence, is then that it is at least {@code elo - error} if positive, or at
   * most {@code elo + error} if negative.
   */
  public boolean isOneSided() {
    return elo >= logistic(1) || elo <= logistic(0);
  }

  private static double logistic(double score) {
    double kept = Math.max(LEAST_SCORE, Math.min(score, 1 - LEAST_SCORE));
    return 400 * StrictMath.log10(kept / (1 - kept));
  }

  /** The normal distribution function, by its Taylor series about 0. */
  private static double normalBelow(double z) {
    if (Math.abs(z) > 8) {
      return z > 0 ? 1 : 0;
    }
    double sum = 0;
    double term = z;
    for (int odd = 3; sum + term != sum; odd += 2) {
      sum += term;
      term *= z * z / odd;
    }
    double below = 0.5 + sum * StrictMath.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
    return Math.max(0, Math.min(below, 1));
  }
}
