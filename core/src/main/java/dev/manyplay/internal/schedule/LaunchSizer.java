package dev.manyplay.internal.schedule;

/**
 * Sizes launches of one kind of work on one device by their measured times. A GPU's time is flat up
 * to some size and then linear, so it keeps an average for each power of two and interpolates.
 */
public final class LaunchSizer {
  /** The growth from one launch to the next that suits units of about equal cost. */
  public static final int USUAL_GROWTH = 16;

  private static final int SETTLED = 3;
  private static final double OUTLIER = 4;

  /** A measurement is repeated when this many times its length has passed. */
  private static final int STALE = 200;

  private static final long FRESH_NANOS = 50_000_000;

  private static final class Measurement {
    double units;
    double nanos;
    int samples;
    long measuredAt;
  }

  private final Measurement[] points = new Measurement[Long.SIZE];
  private final long probe;
  private final int mostGrowth;
  private final long targetNanos;
  private long measured;
  private long limit;

  /** Starts with runs of {@code probe} units, which never shrink below that. */
  LaunchSizer(long probe, int mostGrowth, long targetNanos) {
    this.mostGrowth = mostGrowth;
    this.probe = probe;
    this.targetNanos = targetNanos;
    limit = probe;
  }

  long probe() {
    return probe;
  }

  boolean known() {
    return measured != 0;
  }

  /** Returns the units that fill a launch. */
  public long limit() {
    return limit;
  }

  /** Returns whether runs of about this size have been measured several times. */
  boolean settled(long units) {
    Measurement point = points[bucket(units)];
    return point != null && point.samples >= SETTLED;
  }

  boolean needsMeasuring(long units, long now) {
    Measurement point = points[bucket(units)];
    return !settled(units) || now - point.measuredAt > Math.max(FRESH_NANOS, STALE * point.nanos);
  }

  /** Predicts the time of a run; the speed must be {@link #known}. */
  double nanos(long units) {
    int bucket = bucket(units);
    boolean ownIsBelow = points[bucket] != null && points[bucket].units <= units;
    long lower = measured & (((1L << bucket) - 1) | (ownIsBelow ? 1L << bucket : 0));
    long higher = measured & ~lower;
    if (lower == 0 || higher == 0) {
      Measurement nearest = points[lower == 0 ? Long.numberOfTrailingZeros(higher) : bucket(lower)];
      // Up to the probe's size, units run side by side.
      return nearest.nanos * Math.max(units, probe) / Math.max(nearest.units, (double) probe);
    }
    Measurement below = points[bucket(lower)];
    Measurement above = points[Long.numberOfTrailingZeros(higher)];
    double part = (units - below.units) / (above.units - below.units);
    return below.nanos + (above.nanos - below.nanos) * part;
  }

  /** Notes the time of a launch of at least one unit. */
  public void record(long units, long elapsedNanos) {
    record(units, elapsedNanos, System.nanoTime());
  }

  void record(long units, long elapsedNanos, long now) {
    double nanos = Math.max(1, elapsedNanos);
    int bucket = bucket(units);
    if (points[bucket] == null) {
      points[bucket] = new Measurement();
      measured |= 1L << bucket;
    }
    Measurement point = points[bucket];
    // Noise only ever adds time, so good news counts for more than bad.
    boolean faster = nanos * point.units < point.nanos * units;
    double weight = point.samples == 0 || (faster && !settled(units)) ? 1 : faster ? 0.5 : 0.25;
    double believed = point.samples == 0 ? nanos : Math.min(nanos, OUTLIER * point.nanos);
    point.units += weight * (units - point.units);
    point.nanos += weight * (believed - point.nanos);
    point.samples = Math.min(SETTLED, point.samples + 1);
    point.measuredAt = now;
    resize(units, nanos);
  }

  private void resize(long units, double nanos) {
    // Where one unit alone outlasts the target, smaller launches would be no shorter.
    double target = Math.max((double) targetNanos, 2 * shortestNanos());
    long filling = Math.max(probe, (long) (units * Math.min(mostGrowth, target / nanos)));
    limit = nanos > target || units >= limit / 2 ? filling : Math.max(limit, filling);
  }

  /**
   * Returns the time of the smallest run, or 0 if none was small. A first run is often slow for
   * reasons that pass, so any later run that was quicker overrules it.
   */
  private double shortestNanos() {
    Measurement smallest = points[Long.numberOfTrailingZeros(measured)];
    double shortest = smallest.units <= 2.0 * probe ? smallest.nanos : 0;
    for (long rest = measured; rest != 0; rest &= rest - 1) {
      Measurement point = points[Long.numberOfTrailingZeros(rest)];
      if (point.measuredAt - smallest.measuredAt >= 0) {
        shortest = Math.min(shortest, point.nanos);
      }
    }
    return shortest;
  }

  private static int bucket(long value) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(value);
  }
}
