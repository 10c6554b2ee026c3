package dev.manyplay.internal.kernel;

/**
 * An exclusive prefix sum of ints, without barriers and in few launches: {@link #totals} shrinks
 * the values by {@link #RUN} a level, and each lane of {@link #offsets} adds up what lies before it
 * on every level.
 *
 * <p>The values are padded to whole runs. The padding may hold anything, since no sum depends on a
 * later value.
 */
@Terminates
public final class PrefixSum {
  /** The consecutive values of one lane. */
  public static final int RUN = 16;

  /** The levels of totals above the values. */
  public static final int LEVELS = 4;

  private static final int RUN_BITS = 4;

  private PrefixSum() {}

  /** Returns how many totals of a level, from 1 on, the sums of so many values need. */
  public static int totalsOf(int level, int values) {
    return (values - 1) >> (RUN_BITS * level);
  }

  @Kernel
  public static void totals(int lane, @FaultFlag int[] log, int[] values, int[] runTotals) {
    LaunchProof.sign(lane, log);
    int total = 0;
    for (int i = 0; i < RUN; i++) {
      total += values[lane * RUN + i];
    }
    runTotals[lane] = total;
  }

  /** A lane is a run of the values. Takes the totals of each level. */
  @Kernel
  public static void offsets(
      int lane,
      @FaultFlag int[] log,
      int[] values,
      int[] first,
      int[] second,
      int[] third,
      int[] fourth,
      int[] sums) {
    LaunchProof.sign(lane, log);
    int sum =
        earlierInRun(first, lane)
            + earlierInRun(second, lane >> RUN_BITS)
            + earlierInRun(third, lane >> (2 * RUN_BITS))
            + add(fourth, 0, lane >> (3 * RUN_BITS));
    for (int i = 0; i < RUN; i++) {
      sums[lane * RUN + i] = sum;
      sum += values[lane * RUN + i];
    }
  }

  private static int earlierInRun(int[] totals, int at) {
    return add(totals, at & -RUN, at);
  }

  private static int add(int[] totals, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += totals[i];
    }
    return sum;
  }
}
