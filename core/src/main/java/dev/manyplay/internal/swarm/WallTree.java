package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.swarm.kernel.Layout.Wall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Puts the edges of polygons into a tree of boxes that a kernel walks without a stack. */
final class WallTree {
  private static final int LEAVES_OF_A_BRANCH = 4;

  private final List<int[]> nodes = new ArrayList<>();

  private WallTree() {}

  /** Returns the nodes, as {@link Wall} lays them out. The order of the polygons never shows. */
  static int[] of(List<Polygon> polygons) {
    List<int[]> edges = new ArrayList<>();
    for (Polygon polygon : polygons) {
      for (int vertex = 0; vertex < polygon.size(); vertex++) {
        edges.add(edge(polygon, vertex));
      }
    }
    edges.sort(Arrays::compare);
    for (int rank = 0; rank < edges.size(); rank++) {
      edges.get(rank)[Wall.RANK] = rank;
    }
    WallTree tree = new WallTree();
    if (!edges.isEmpty()) {
      tree.add(edges);
    }
    return tree.nodes.stream().flatMapToInt(Arrays::stream).toArray();
  }

  private static int[] edge(Polygon polygon, int vertex) {
    int[] edge = new int[Wall.WORDS];
    putReal(edge, Wall.AX, polygon.x(vertex));
    putReal(edge, Wall.AY, polygon.y(vertex));
    putReal(edge, Wall.BX, polygon.x(vertex + 1));
    putReal(edge, Wall.BY, polygon.y(vertex + 1));
    Direction along = Direction.of(polygon, vertex);
    putReal(edge, Wall.ALONG_X, (float) along.x);
    putReal(edge, Wall.ALONG_Y, (float) along.y);
    putTurn(edge, Wall.TURNS, Direction.of(polygon, vertex - 1), along);
    putTurn(edge, Wall.TURNS + 2, along, Direction.of(polygon, vertex + 1));
    return edge;
  }

  private static void putTurn(int[] edge, int at, Direction from, Direction to) {
    putReal(edge, at, (float) (from.x * to.x + from.y * to.y));
    putReal(edge, at + 1, (float) (from.x * to.y - from.y * to.x));
  }

  private void add(List<int[]> edges) {
    float left = Float.POSITIVE_INFINITY;
    float bottom = Float.POSITIVE_INFINITY;
    float right = Float.NEGATIVE_INFINITY;
    float top = Float.NEGATIVE_INFINITY;
    for (int[] edge : edges) {
      left = Math.min(left, Math.min(real(edge, Wall.AX), real(edge, Wall.BX)));
      right = Math.max(right, Math.max(real(edge, Wall.AX), real(edge, Wall.BX)));
      bottom = Math.min(bottom, Math.min(real(edge, Wall.AY), real(edge, Wall.BY)));
      top = Math.max(top, Math.max(real(edge, Wall.AY), real(edge, Wall.BY)));
    }
    int[] branch = new int[Wall.WORDS];
    branch[Wall.RANK] = -1;
    putReal(branch, Wall.AX, left);
    putReal(branch, Wall.AY, bottom);
    putReal(branch, Wall.BX, right);
    putReal(branch, Wall.BY, top);
    nodes.add(branch);
    if (edges.size() <= LEAVES_OF_A_BRANCH) {
      nodes.addAll(edges);
    } else {
      int axis = right - left >= top - bottom ? 0 : 1;
      edges.sort(
          Comparator.comparingDouble(
              edge -> real(edge, Wall.AX + axis) + real(edge, Wall.BX + axis)));
      add(edges.subList(0, edges.size() / 2));
      add(edges.subList(edges.size() / 2, edges.size()));
    }
    branch[Wall.SKIP] = nodes.size();
  }

  private record Direction(double x, double y) {
    static Direction of(Polygon polygon, int vertex) {
      double x = (double) polygon.x(vertex + 1) - polygon.x(vertex);
      double y = (double) polygon.y(vertex + 1) - polygon.y(vertex);
      double length = Math.sqrt(x * x + y * y);
      return new Direction(x / length, y / length);
    }
  }
}
