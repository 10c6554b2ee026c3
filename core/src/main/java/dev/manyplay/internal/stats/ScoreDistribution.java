package dev.manyplay.internal.stats;

import java.util.Arrays;

/**
 * Counts of evenly spaced scores from 0 to 1, and the likeliest distributions behind them under a
 * constraint. A count of zero is taken as 0.001, so that no outcome is held impossible.
 */
public final class ScoreDistribution {
  /** The normal quantile of a two-sided 95% interval. */
  public static final double Z_95 = 1.959963984540054;

  /** Normalized Elo for a lead of one standard deviation a game. */
  public static final double NORMALIZED_ELO = 800 / StrictMath.log(10);

  private static final double UNSEEN = 0.001;
  private static final int MOST_STEPS = 200;

  private final double[] shares;
  private final double size;
  private final double seenMean;

  public ScoreDistribution(long[] counts) {
    if (counts.length < 3 || counts.length % 2 == 0 || counts.length > 129) {
      throw new IllegalArgumentException(
          "give three counts (losses, draws, wins) or five (pairs, worst first), not "
              + counts.length);
    }
    shares = new double[counts.length];
    double total = 0;
    double seen = 0;
    double points = 0;
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] < 0) {
        throw new IllegalArgumentException("count " + (i + 1) + " is negative: " + counts[i]);
      }
      shares[i] = counts[i] == 0 ? UNSEEN : (double) counts[i];
      total += shares[i];
      seen += (double) counts[i];
      points += (double) counts[i] * score(i);
    }
    if (total < 1) {
      throw new IllegalArgumentException("the counts are all zero");
    }
    for (int i = 0; i < shares.length; i++) {
      shares[i] /= total;
    }
    size = total;
    seenMean = points / seen;
  }

  public double size() {
    return size;
  }

  public int gamesEach() {
    return shares.length / 2;
  }

  public double share(int outcome) {
    return shares[outcome];
  }

  public double mean() {
    return mean(shares);
  }

  /** Returns the mean of the counts as they are, in which a zero is zero. */
  public double seenMean() {
    return seenMean;
  }

  /**
   * Returns the farthest true mean, on the way to {@code end} (0 or 1), that gives such a sample at
   * least this often by Hoeffding's bound. For a sample of all wins or all losses it is exact.
   */
  public double boundOfMean(double end, double rate) {
    double near = seenMean;
    double far = end;
    for (int step = 0; step < 50; step++) {
      double mean = (near + far) / 2;
      double divergence = surprise(seenMean, mean) + surprise(1 - seenMean, 1 - mean);
      boolean plausible = size * divergence <= -StrictMath.log(rate);
      near = plausible ? mean : near;
      far = plausible ? far : mean;
    }
    return near;
  }

  private static double surprise(double seen, double expected) {
    return seen == 0 ? 0 : seen * StrictMath.log(seen / expected);
  }

  public double variance() {
    return variance(shares);
  }

  /** Returns the greatest log-likelihood among distributions with this mean. */
  public double logLikelihoodOfMean(double mean) {
    double[] constraint = new double[shares.length];
    Arrays.setAll(constraint, i -> score(i) - mean);
    return logLikelihood(likeliest(constraint));
  }

  /**
   * Returns the greatest log-likelihood among distributions whose mean lies this many standard
   * deviations above one half. That constraint is not linear, so it is linearised about each guess.
   */
  public double logLikelihoodOfShift(double shift) {
    double[] guess = new double[shares.length];
    Arrays.fill(guess, 1.0 / guess.length);
    double[] constraint = new double[shares.length];
    double change = 1;
    for (int step = 0; step < MOST_STEPS && change > 1e-12; step++) {
      double mean = mean(guess);
      double deviation = Math.sqrt(variance(guess));
      for (int i = 0; i < constraint.length; i++) {
        double z = (score(i) - mean) / deviation;
        constraint[i] = score(i) - 0.5 - shift * deviation * (1 + z * z) / 2;
      }
      double[] next = straddlesZero(constraint) ? likeliest(constraint) : toward(guess, shift);
      change = 0;
      for (int i = 0; i < next.length; i++) {
        change = Math.max(change, Math.abs(next[i] - guess[i]));
      }
      guess = next;
    }
    return logLikelihood(guess);
  }

  /** A guess far from a large shift gives a constraint that nothing meets; this moves it closer. */
  private static double[] toward(double[] guess, double shift) {
    double[] next = Arrays.stream(guess).map(share -> share / 2).toArray();
    next[shift > 0 ? next.length - 1 : 0] += 0.5;
    return next;
  }

  private static boolean straddlesZero(double[] values) {
    boolean below = false;
    boolean above = false;
    for (double value : values) {
      below |= value < 0;
      above |= value > 0;
    }
    return below && above;
  }

  /**
   * Returns the likeliest distribution under which the constraint's values average zero. It is
   * share / (1 + m * value) for one multiplier m, which Newton's method finds within a bracket.
   */
  private double[] likeliest(double[] constraint) {
    double low = Double.NEGATIVE_INFINITY;
    double high = Double.POSITIVE_INFINITY;
    for (double value : constraint) {
      low = value > 0 ? Math.max(low, -1 / value) : low;
      high = value < 0 ? Math.min(high, -1 / value) : high;
    }
    double multiplier = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
      double average = 0;
      double slope = 0;
      for (int i = 0; i < shares.length; i++) {
        double ratio = constraint[i] / (1 + multiplier * constraint[i]);
        average += shares[i] * ratio;
        slope += shares[i] * ratio * ratio;
      }
      low = average > 0 ? multiplier : low;
      high = average > 0 ? high : multiplier;
      double next = multiplier + average / slope;
      if (Math.abs(next - multiplier) <= 1e-16 * (1 + Math.abs(multiplier))) {
        break;
      }
      next = next > low && next < high ? next : (low + high) / 2;
      if (next <= low || next >= high) {
        break;
      }
      multiplier = next;
    }
    double[] likeliest = new double[shares.length];
    for (int i = 0; i < shares.length; i++) {
      likeliest[i] = shares[i] / (1 + multiplier * constraint[i]);
    }
    return likeliest;
  }

  /** The log-likelihood is relative to the sample's own shares, which keeps it small. */
  private double logLikelihood(double[] distribution) {
    double sum = 0;
    for (int i = 0; i < shares.length; i++) {
      sum += shares[i] * StrictMath.log(distribution[i] / shares[i]);
    }
    return size * sum;
  }

  private double score(int outcome) {
    return (double) outcome / (shares.length - 1);
  }

  private double mean(double[] distribution) {
    double mean = 0;
    for (int i = 0; i < distribution.length; i++) {
      mean += distribution[i] * score(i);
    }
    return mean;
  }

  private double variance(double[] distribution) {
    double mean = mean(distribution);
    double variance = 0;
    for (int i = 0; i < distribution.length; i++) {
      variance += distribution[i] * (score(i) - mean) * (score(i) - mean);
    }
    return variance;
  }
}
