package dev.manyplay.internal.engine;

import java.time.Duration;

/** Checks on the numbers that the public API takes. */
public final class Arguments {
  private Arguments() {}

  public static void checkSearchTime(Duration time) {
    if (time.compareTo(Duration.ofNanos(1000)) < 0 || time.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("the time must be from 1 us to a day, not " + time);
    }
  }

  public static void checkRange(String what, long value, long least, long most) {
    if (value < least || value > most) {
      String range = most == Long.MAX_VALUE ? "at least " + least : "from " + least + " to " + most;
      throw new IllegalArgumentException(what + " must be " + range + ", not " + value);
    }
  }
}
