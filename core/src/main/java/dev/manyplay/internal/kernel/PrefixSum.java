package dev.manyplay.internal.kernel;

/**
 * An exclusive prefix sum of ints, without barriers: {@link #totals} shrinks the values by {@link
 * #RUN} a level until one run is left, and {@link #offsets} walks back down.
 *
 * <p>Buffers are padded to whole runs. The padding may hold anything, since no sum depends on a
 * later value.
 */
@Terminates
public final class PrefixSum {
  /** The consecutive values of one lane. */
  public static final int RUN = 16;

  private PrefixSum() {}

  @Kernel
  public static void totals(int lane, @FaultFlag int[] log, int[] values, int[] runTotals) {
    LaunchProof.sign(lane, log);
    int total = 0;
    for (int i = 0; i < RUN; i++) {
      total += values[lane * RUN + i];
    }
    runTotals[lane] = total;
  }

  /** Takes the prefix sum of the run totals, whose element 0 it never reads. */
  @Kernel
  public static void offsets(
      int lane, @FaultFlag int[] log, int[] values, int[] runOffsets, int[] sums) {
    LaunchProof.sign(lane, log);
    int sum = lane == 0 ? 0 : runOffsets[lane];
    for (int i = 0; i < RUN; i++) {
      sums[lane * RUN + i] = sum;
      sum += values[lane * RUN + i];
    }
  }
}
