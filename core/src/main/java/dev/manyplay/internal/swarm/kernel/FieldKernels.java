package dev.manyplay.internal.swarm.kernel;

import dev.manyplay.internal.kernel.Atomics;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Wave;

/**
 * Computes flow fields by Dijkstra's algorithm, with a bucket for each straight link's length of
 * distance. No link is shorter, so all cells of a bucket are final and can spread at once.
 *
 * <p>A cell holds {@link #AT_GOAL} less its distance, or 0 if it has no way there. Distances are
 * whole numbers, so the order of the lanes never shows.
 */
@Terminates
public final class FieldKernels {
  // The lengths of links. Their ratio is within 0.03% of the root of 2.
  public static final int STRAIGHT = 29;
  public static final int DIAGONAL = 41;

  public static final int DIRECTIONS = 8;

  static final int AT_GOAL = Integer.MAX_VALUE;

  private FieldKernels() {}

  /** Directions turn anticlockwise from +x, in eighths of a circle. */
  public static int columnStep(int direction) {
    return (direction & 3) == 2 ? 0 : direction > 2 && direction < 6 ? -1 : 1;
  }

  public static int rowStep(int direction) {
    return (direction & 3) == 0 ? 0 : direction < 4 ? 1 : -1;
  }

  /** A lane is a cell of a wave's field. Leaves only the source reached, and queued. */
  @Kernel
  public static void clear(
      int lane, @FaultFlag int[] control, int[] waves, int[] queues, int[] fields) {
    LaunchProof.sign(lane, control);
    int cells = control[Control.MAP_COLUMNS] * control[Control.MAP_ROWS];
    int wave = lane / cells;
    int cell = lane - wave * cells;
    boolean source = cell == waves[wave * Wave.WORDS + Wave.SOURCE];
    fields[waves[wave * Wave.WORDS + Wave.FIELD] * cells + cell] = source ? AT_GOAL : 0;
    if (source) {
      queues[wave * Wave.QUEUES * cells] = cell;
    }
  }

  /** Spreads each wave's next bucket. A lane that faults falls behind in its count of buckets. */
  @Kernel
  public static void spread(
      int lane, int[] control, int[] links, int[] waves, int[] queues, int[] fields) {
    LaunchProof.sign(lane, control);
    int columns = control[Control.MAP_COLUMNS];
    int cells = columns * control[Control.MAP_ROWS];
    int member = lane % Wave.LANES;
    int wave = lane / Wave.LANES * Wave.WORDS;
    int queue = lane / Wave.LANES * Wave.QUEUES;
    int field = waves[wave + Wave.FIELD] * cells;
    int bucket = waves[wave + Wave.BUCKET + member];
    int size = waves[wave + Wave.SIZES + bucket % Wave.SIZE_WORDS];
    for (int entry = member; entry < size; entry += Wave.LANES) {
      int cell = queues[(queue + bucket % Wave.QUEUES) * cells + entry];
      int value = fields[field + cell];
      // A cell stays in the queue of a later bucket when a shorter way to it turns up.
      int open = bucketOf(value) == bucket ? links[cell] : 0;
      for (; open != 0; open &= open - 1) {
        int direction = Integer.numberOfTrailingZeros(open);
        int next = cell + rowStep(direction) * columns + columnStep(direction);
        int offer = value - ((direction & 1) == 0 ? STRAIGHT : DIAGONAL);
        int later = bucketOf(offer);
        if (offer > fields[field + next]
            && bucketOf(Atomics.max(fields, field + next, offer)) > later) {
          int place = Atomics.add(waves, wave + Wave.SIZES + later % Wave.SIZE_WORDS, 1);
          queues[(queue + later % Wave.QUEUES) * cells + place] = next;
        }
      }
    }
    if (member == 0) {
      waves[wave + Wave.SIZES + (bucket + Wave.QUEUES) % Wave.SIZE_WORDS] = 0;
    }
    waves[wave + Wave.BUCKET + member] = bucket + 1;
  }

  private static int bucketOf(int value) {
    return (AT_GOAL - value) / STRAIGHT;
  }
}
