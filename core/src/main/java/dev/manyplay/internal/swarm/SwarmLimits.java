package dev.manyplay.internal.swarm;

/** The ranges of a swarm's inputs, within which no square in a step overflows a float. */
public final class SwarmLimits {
  public static final int AGENTS = 1 << 26;
  public static final int VERTICES_IN_A_POLYGON = 1 << 16;
  public static final int VERTICES = 1 << 22;

  public static final int CELLS = 1 << 22;
  public static final int CELLS_IN_ALL_FIELDS = 1 << 28;

  private SwarmLimits() {}

  public static float coordinate(String what, float value) {
    return within(what, value, -1e9f, 1e9f, "-1e9 to 1e9");
  }

  public static float velocity(String what, float value) {
    return within(what, value, -1e6f, 1e6f, "-1e6 to 1e6");
  }

  /** Checks a radius or a speed. */
  public static float magnitude(String what, float value) {
    return within(what, value, 0, 1e6f, "0 to 1e6");
  }

  /** Checks a time or a distance that is divided by. */
  public static float scale(String what, float value) {
    return within(what, value, 1e-6f, 1e6f, "1e-6 to 1e6");
  }

  private static float within(String what, float value, float low, float high, String range) {
    if (!(value >= low && value <= high)) {
      throw new IllegalArgumentException(what + " must be from " + range + ", not " + value);
    }
    return value;
  }
}
