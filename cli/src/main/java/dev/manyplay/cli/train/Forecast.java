package dev.manyplay.cli.train;

import java.util.Locale;
import java.util.OptionalDouble;

/**
 * Estimates the time that a run has left from the pace of its progress. The pace is counted from
 * the end of the first step, which includes compiling and may skip resumed rounds.
 */
final class Forecast {
  private static final double LEAST_SECONDS = 2;

  /** A first step this long is mostly work, and not compiling. */
  private static final double LONG_STEP_SECONDS = 30;

  /** An estimate is given again if the whole run now seems this much longer or shorter. */
  private static final double SURPRISE = 1.5;

  private double latest;
  private double firstPart;
  private double firstSeconds;
  private double announcedEnd;

  /** Returns the seconds left, if that is news. {@code seconds} count from the run's start. */
  OptionalDouble update(double seconds, double part, boolean resumed) {
    if (part <= latest) {
      return OptionalDouble.empty();
    }
    latest = part;
    if (firstPart == 0) {
      firstPart = part;
      firstSeconds = seconds;
    }
    double watched = seconds - firstSeconds;
    boolean paced = watched >= LEAST_SECONDS;
    if (part >= 1 || !(paced || (!resumed && firstSeconds >= LONG_STEP_SECONDS))) {
      return OptionalDouble.empty();
    }
    double left = (1 - part) * (paced ? watched / (part - firstPart) : seconds / part);
    double end = seconds + left;
    if (end < announcedEnd * SURPRISE && end > announcedEnd / SURPRISE) {
      return OptionalDouble.empty();
    }
    announcedEnd = end;
    return OptionalDouble.of(left);
  }

  /** Words a time no more exactly than it is known. */
  static String roughly(double seconds) {
    if (seconds < 100) {
      return (long) Math.ceil(seconds) + " s";
    } else if (seconds < 100 * 60) {
      return Math.round(seconds / 60) + " min";
    }
    return seconds < 48 * 3600
        ? String.format(Locale.ROOT, "%.1f h", seconds / 3600)
        : Math.round(seconds / (24 * 3600)) + " days";
  }
}
