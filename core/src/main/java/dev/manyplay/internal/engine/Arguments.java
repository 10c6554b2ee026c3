package dev.manyplay.internal.engine;

/** Checks on the numbers that the public API takes. */
public final class Arguments {
  private Arguments() {}

  public static void checkRange(String what, long value, long least, long most) {
    if (value < least || value > most) {
      String range = most == Long.MAX_VALUE ? "at least " + least : "from " + least + " to " + most;
      throw new IllegalArgumentException(what + " must be " + range + ", not " + value);
    }
  }
}
