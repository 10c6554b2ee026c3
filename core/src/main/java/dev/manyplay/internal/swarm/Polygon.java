package dev.manyplay.internal.swarm;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** A checked outline whose vertices run with the solid on their left. Immutable. */
public final class Polygon {
  private final float[] coordinates;

  /** For each vertex, its place in the caller's list. */
  private final int[] vertices;

  private Polygon(float[] coordinates, int[] vertices) {
    this.coordinates = coordinates;
    this.vertices = vertices;
  }

  /**
   * Takes x and y of each vertex, in either winding.
   *
   * @param solidInside false for an outline that keeps agents in
   */
  public static Polygon of(float[] xy, boolean solidInside) {
    if (xy.length % 2 != 0) {
      throw new IllegalArgumentException(
          "a polygon takes an x and a y for each vertex, not " + xy.length + " numbers");
    }
    if (xy.length / 2 > SwarmLimits.VERTICES_IN_A_POLYGON) {
      throw new IllegalArgumentException(
          "a polygon has at most %d vertices, not %d"
              .formatted(SwarmLimits.VERTICES_IN_A_POLYGON, xy.length / 2));
    }
    float[] copy = new float[xy.length];
    for (int i = 0; i < xy.length; i++) {
      // Adding zero turns -0 into 0, so that equal vertices have equal bits.
      copy[i] =
          SwarmLimits.coordinate((i % 2 == 0 ? "x" : "y") + " of vertex " + i / 2, xy[i]) + 0f;
    }
    Polygon polygon = new Polygon(copy, distinctVertices(copy));
    int fewest = solidInside ? 2 : 3;
    if (polygon.size() < fewest) {
      throw new IllegalArgumentException(
          "%s needs at least %d different vertices"
              .formatted(solidInside ? "an obstacle" : "an enclosure", fewest));
    }
    polygon.refuseCrossings();
    if (polygon.isAnticlockwise() == solidInside) {
      return polygon;
    }
    int last = polygon.size() - 1;
    return new Polygon(
        copy, IntStream.rangeClosed(0, last).map(i -> polygon.vertices[last - i]).toArray());
  }

  public int size() {
    return vertices.length;
  }

  /** Takes any vertex number, and wraps it. */
  float x(int vertex) {
    return coordinates[2 * vertices[Math.floorMod(vertex, size())]];
  }

  float y(int vertex) {
    return coordinates[2 * vertices[Math.floorMod(vertex, size())] + 1];
  }

  /** Leaves out each vertex that the next repeats, as map tools repeat the first at the end. */
  private static int[] distinctVertices(float[] xy) {
    int count = xy.length / 2;
    return IntStream.range(0, count)
        .filter(
            i -> {
              int next = (i + 1) % count;
              return !Arrays.equals(xy, 2 * i, 2 * i + 2, xy, 2 * next, 2 * next + 2);
            })
        .toArray();
  }

  private boolean isAnticlockwise() {
    double doubleArea = 0;
    for (int i = 1; i + 1 < size(); i++) {
      doubleArea += turn(0, i, i + 1);
    }
    return doubleArea >= 0;
  }

  /** Sweeps the edges from left to right, so that only those which overlap in x are compared. */
  private void refuseCrossings() {
    if (size() == 2) {
      return;
    }
    int[] edges =
        IntStream.range(0, size())
            .boxed()
            .sorted(Comparator.comparingDouble(edge -> Math.min(x(edge), x(edge + 1))))
            .mapToInt(Integer::intValue)
            .toArray();
    float[] left = new float[size()];
    float[] bottom = new float[size()];
    float[] top = new float[size()];
    for (int i = 0; i < edges.length; i++) {
      left[i] = Math.min(x(edges[i]), x(edges[i] + 1));
      bottom[i] = Math.min(y(edges[i]), y(edges[i] + 1));
      top[i] = Math.max(y(edges[i]), y(edges[i] + 1));
    }
    for (int i = 0; i < edges.length; i++) {
      float right = Math.max(x(edges[i]), x(edges[i] + 1));
      for (int j = i + 1; j < edges.length && left[j] <= right; j++) {
        if (bottom[j] <= top[i] && bottom[i] <= top[j] && meet(edges[i], edges[j])) {
          throw new IllegalArgumentException(
              "the polygon crosses itself: its edge from %s meets its edge from %s"
                  .formatted(
                      describe(Math.min(edges[i], edges[j])),
                      describe(Math.max(edges[i], edges[j]))));
        }
      }
    }
  }

  /** Returns whether two edges with overlapping boxes share more than a common vertex. */
  private boolean meet(int a, int b) {
    if ((a + 1) % size() == b || (b + 1) % size() == a) {
      double alignment =
          ((double) x(a + 1) - x(a)) * ((double) x(b + 1) - x(b))
              + ((double) y(a + 1) - y(a)) * ((double) y(b + 1) - y(b));
      return alignment < 0 && turn(a, a + 1, b) == 0 && turn(a, a + 1, b + 1) == 0;
    }
    return turn(a, a + 1, b) * turn(a, a + 1, b + 1) <= 0
        && turn(b, b + 1, a) * turn(b, b + 1, a + 1) <= 0;
  }

  /** Is positive if vertex c lies left of the line from a to b. */
  private double turn(int a, int b, int c) {
    return ((double) x(b) - x(a)) * ((double) y(c) - y(a))
        - ((double) y(b) - y(a)) * ((double) x(c) - x(a));
  }

  private String describe(int vertex) {
    return "vertex " + vertices[vertex] + " (" + x(vertex) + ", " + y(vertex) + ")";
  }
}
