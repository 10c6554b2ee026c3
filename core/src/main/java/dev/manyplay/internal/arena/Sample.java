package dev.manyplay.internal.arena;

import dev.manyplay.internal.stats.ScoreDistribution;

/** Scores from 0 to 1, one from each of some games. */
public final class Sample {
  private long count;
  private double sum;
  private double squares;

  void add(double score) {
    count++;
    sum += score;
    squares += score * score;
  }

  public long count() {
    return count;
  }

  public double mean() {
    return sum / (double) count;
  }

  /**
   * Returns the low (-1) or high (1) end of a 95% interval, where only a share of the scores count
   * as independent. As in Agresti and Coull's, about two wins and two losses are added, so a few
   * equal scores do not pass for certainty.
   */
  public double bound(int side, double independentShare) {
    double z = ScoreDistribution.Z_95;
    double wins = z * z / 2;
    double games = (double) count * independentShare + 2 * wins;
    double centre = (sum * independentShare + wins) / games;
    double variance = Math.max(0, (squares * independentShare + wins) / games - centre * centre);
    return Math.min(1, Math.max(0, centre + side * z * Math.sqrt(variance / games)));
  }
}
