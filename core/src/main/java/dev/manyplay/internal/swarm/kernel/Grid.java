package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;

/**
 * An endless grid of cells folded into a table of buckets.
 *
 * <p>Cells of a row take consecutive buckets, and each row starts a golden section of the table
 * after the last. That spreads rows evenly whatever the shape of the crowd, so memory follows the
 * number of agents and not the size of the world. Cells that share a bucket cost time only.
 */
@Terminates
public final class Grid {
  /** Keeps the few rows of one search from sharing a bucket, which would show an agent twice. */
  public static final int MIN_BUCKETS = 1024;

  /** Beyond this, consecutive floats would be more than a cell apart. */
  private static final float LAST_CELL = 1 << 22;

  private Grid() {}

  public static int rowStride(int buckets) {
    return (int) (buckets * 0.3819660112501051) | 1;
  }

  /**
   * Returns a distance along one axis that no point within the squared distance exceeds, however
   * that square was rounded.
   */
  public static float reach(float distanceSquared) {
    return (float) Math.sqrt(distanceSquared) * 1.001f + 1e-18f;
  }

  static int bucketAt(int[] control, float x, float y) {
    int row = cell(y, real(control, Control.ROWS_PER_UNIT));
    int column = cell(x, real(control, Control.COLUMNS_PER_UNIT));
    return (row * control[Control.ROW_STRIDE] + column) & (control[Control.BUCKETS] - 1);
  }

  /** Never decreases as the coordinate grows, which is all that a search relies on. */
  private static int cell(float coordinate, float cellsPerUnit) {
    float scaled = coordinate * cellsPerUnit;
    scaled = scaled < LAST_CELL ? scaled : LAST_CELL;
    scaled = scaled > -LAST_CELL ? scaled : -LAST_CELL;
    return (int) (scaled + LAST_CELL);
  }

  /** Fills the list with the neighbours of the agent at a place in grid order. */
  static void findNeighbours(
      int self, Nearest nearest, int[] control, int[] starts, float[] points, int[] bodies) {
    float x = points[2 * self];
    float y = points[2 * self + 1];
    float rowsPerUnit = real(control, Control.ROWS_PER_UNIT);
    float columnsPerUnit = real(control, Control.COLUMNS_PER_UNIT);
    int buckets = control[Control.BUCKETS];
    int rowStride = control[Control.ROW_STRIDE];
    int population = starts[buckets];
    float range = real(control, Control.RANGE);
    nearest.reset(control[Control.NEIGHBOURS], range * range);

    int home = cell(y, rowsPerUnit);
    float reach = reach(nearest.bound);
    int rings = Math.max(home - cell(y - reach, rowsPerUnit), cell(y + reach, rowsPerUnit) - home);
    // Near rows come first: in a dense crowd, what they hold narrows the search.
    for (int visit = 0; visit <= 2 * rings; visit++) {
      int row = (visit & 1) == 0 ? home + (visit >> 1) : home - 1 - (visit >> 1);
      reach = reach(nearest.bound);
      int first = (row * rowStride + cell(x - reach, columnsPerUnit)) & (buckets - 1);
      int last = (row * rowStride + cell(x + reach, columnsPerUnit)) & (buckets - 1);
      int from = starts[first];
      int to = starts[last + 1] + (last < first ? population : 0);
      if (row < cell(y - reach, rowsPerUnit) || row > cell(y + reach, rowsPerUnit)) {
        to = from;
      }
      for (int place = from; place < to; ) {
        if (nearest.isFull()) {
          nearest.thin(bodies, Body.WORDS);
        }
        // A loop of its own lets the lanes of a GPU thin their piles together.
        for (; place < to && !nearest.isFull(); place++) {
          int other = place < population ? place : place - population;
          float dx = points[2 * other] - x;
          float dy = points[2 * other + 1] - y;
          float distanceSquared = dx * dx + dy * dy;
          if (distanceSquared <= nearest.bound && other != self) {
            nearest.offer(distanceSquared, other, bodies, Body.WORDS);
          }
        }
      }
    }
    nearest.rank(bodies, Body.WORDS);
  }
}
