package dev.manyplay.internal.swarm;

import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The plane in columns, and each column in rows, so that every region holds as many agents. A
 * region includes its low borders. Regions are numbered column by column.
 */
final class RegionGrid {
  private static final int SAMPLES = 1 << 16;
  private static final long GOLDEN = 0x9E3779B9L;

  /** About the shorter side of the crowd's part in a region, along the axes that are cut. */
  final double side;

  private final int rows;

  /** The borders between columns, and in each column between rows, from -∞ to ∞. */
  private final float[] xs;

  private final float[][] ys;

  RegionGrid(float[] motion, int agents, int regions) {
    // An even stride could fall in step with agents that were added row by row.
    int[] sample =
        IntStream.range(0, Math.min(agents, SAMPLES))
            .map(
                i -> agents <= SAMPLES ? i : (int) ((((i * GOLDEN) & 0xFFFFFFFFL) * agents) >>> 32))
            .toArray();
    float[] allXs = sorted(motion, sample, Motion.X);
    double width = extent(allXs);
    double height = extent(sorted(motion, sample, Motion.Y));
    int columns = 1;
    for (int more = 2; more <= regions; more++) {
      // The least length of borders makes the fewest ghosts.
      if (regions % more == 0
          && more * height + width * regions / more
              < columns * height + width * regions / columns) {
        columns = more;
      }
    }
    rows = regions / columns;
    double uncut = Double.POSITIVE_INFINITY;
    side = Math.min(columns > 1 ? width / columns : uncut, rows > 1 ? height / rows : uncut);
    xs = borders(allXs, columns);
    ys = new float[columns][];
    for (int column = 0; column < columns; column++) {
      float from = xs[column];
      float to = xs[column + 1];
      int[] within =
          Arrays.stream(sample)
              .filter(slot -> isIn(motion[slot * Motion.WORDS + Motion.X], from, to, 0))
              .toArray();
      ys[column] = borders(sorted(motion, within, Motion.Y), rows);
    }
  }

  int size() {
    return ys.length * rows;
  }

  /** Returns whether a point lies in a region that has been widened on all sides. */
  boolean reaches(int region, float x, float y, double halo) {
    int column = region / rows;
    int row = region % rows;
    return isIn(x, xs[column], xs[column + 1], halo)
        && isIn(y, ys[column][row], ys[column][row + 1], halo);
  }

  void forEachReaching(float x, float y, double halo, IntConsumer region) {
    for (int column = 0; column < ys.length; column++) {
      if (isIn(x, xs[column], xs[column + 1], halo)) {
        for (int row = 0; row < rows; row++) {
          if (isIn(y, ys[column][row], ys[column][row + 1], halo)) {
            region.accept(column * rows + row);
          }
        }
      }
    }
  }

  /** Returns the other regions that a region's halo touches. Theirs touch it in turn. */
  int[] neighbours(int region, double halo) {
    return IntStream.range(0, size())
        .filter(
            other ->
                other != region && reachesUp(region, other, halo) && reachesUp(other, region, halo))
        .toArray();
  }

  private boolean reachesUp(int one, int other, double halo) {
    return xs[other / rows] <= xs[one / rows + 1] + halo
        && ys[other / rows][other % rows] <= ys[one / rows][one % rows + 1] + halo;
  }

  private static boolean isIn(float value, float from, float to, double halo) {
    return value >= from - halo && value < to + halo;
  }

  private static float[] borders(float[] sorted, int parts) {
    float[] borders = new float[parts + 1];
    for (int part = 1; part < parts && sorted.length > 0; part++) {
      borders[part] = sorted[(int) ((long) sorted.length * part / parts)];
    }
    borders[0] = Float.NEGATIVE_INFINITY;
    borders[parts] = Float.POSITIVE_INFINITY;
    return borders;
  }

  private static float[] sorted(float[] motion, int[] slots, int axis) {
    float[] values = new float[slots.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = motion[slots[i] * Motion.WORDS + axis];
    }
    Arrays.sort(values);
    return values;
  }

  /** Judges by the middle three quarters, which strays do not stretch. */
  private static double extent(float[] sorted) {
    return ((double) sorted[sorted.length * 7 / 8] - sorted[sorted.length / 8]) * 4 / 3;
  }
}
