package dev.manyplay.internal.search;

/** What the levels below the best give up. None of it depends on the machine. */
public final class Difficulty {
  public static final int BEST = 10;

  /** The most simulations of levels 1 to 9. */
  private static final int[] SIMULATIONS = {4, 10, 25, 60, 150, 400, 1000, 3000, 10_000};

  private Difficulty() {}

  /** Each level below the best has at most half of the next one's leaves, but two. */
  static long simulations(int level, long budget) {
    return Math.min(
        SIMULATIONS[level - 1], Math.max(budget >> (BEST - level), Math.min(budget, 2)));
  }

  /** A network plays well with no search at all, so a beginner must also make mistakes. */
  static float slipChance(int level) {
    return (float) ((BEST - level) * (BEST - level)) / 200;
  }
}
