package dev.manyplay.cli.swarm;

import dev.manyplay.cli.swarm.Scene.Agent;
import java.util.Arrays;
import java.util.List;

/**
 * How well a crowd is doing at one moment.
 *
 * @param arrived the agents within their own radius of their goal
 * @param overlaps the pairs whose centres are nearer than 99% of the sum of their radii
 * @param deepestOverlap the largest part of that sum by which a pair overlaps
 */
public record CrowdStats(int arrived, long overlaps, double deepestOverlap) {
  private static final double TOLERANCE = 0.01;
  private static final int LAST_CELL = (1 << 19) - 1;
  private static final int CELL_BITS = 19;
  private static final int INDEX_BITS = 26;

  static CrowdStats of(List<Agent> agents, float[] xy) {
    int count = agents.size();
    float[] radii = new float[count];
    int arrived = 0;
    double extent = 0;
    double meanRadius = 0;
    for (int i = 0; i < count; i++) {
      Agent agent = agents.get(i);
      radii[i] = agent.radius();
      meanRadius += (double) radii[i] / count;
      extent = Math.max(extent, Math.max(Math.abs(xy[2 * i]), Math.abs(xy[2 * i + 1])));
      if (agent.hasGoal()) {
        double distance = Math.hypot(xy[2 * i] - agent.aimX(), xy[2 * i + 1] - agent.aimY());
        arrived += distance <= Math.max(radii[i], 1e-4) ? 1 : 0;
      }
    }
    // Agents are sorted by row, column and index, and each looks for those no larger than itself.
    double cell = Math.max(1e-6, Math.max(4 * meanRadius, 2 * extent / LAST_CELL));
    long[] keys = new long[count];
    Arrays.setAll(keys, i -> key(cellOf(xy[2 * i + 1], cell), cellOf(xy[2 * i], cell)) + i);
    Arrays.sort(keys);
    long overlaps = 0;
    double deepest = 0;
    for (long own : keys) {
      int self = indexOf(own);
      double x = xy[2 * self];
      double y = xy[2 * self + 1];
      double reach = 2.0 * radii[self];
      for (int row = cellOf(y - reach, cell); row <= cellOf(y + reach, cell); row++) {
        int found = Arrays.binarySearch(keys, key(row, cellOf(x - reach, cell)));
        long last = key(row, cellOf(x + reach, cell)) + (1 << INDEX_BITS) - 1;
        for (int at = found < 0 ? -found - 1 : found; at < count && keys[at] <= last; at++) {
          int other = indexOf(keys[at]);
          if (radii[other] < radii[self] || (radii[other] == radii[self] && other < self)) {
            double dx = xy[2 * other] - x;
            double dy = xy[2 * other + 1] - y;
            double depth = 1 - Math.sqrt(dx * dx + dy * dy) / (radii[self] + radii[other]);
            overlaps += depth > TOLERANCE ? 1 : 0;
            deepest = depth > deepest ? depth : deepest;
          }
        }
      }
    }
    return new CrowdStats(arrived, overlaps, deepest);
  }

  private static int cellOf(double coordinate, double cell) {
    return (int) Math.max(0, Math.min(LAST_CELL, coordinate / cell + LAST_CELL / 2.0));
  }

  private static long key(int row, int column) {
    return (((long) row << CELL_BITS | column) << INDEX_BITS) + Long.MIN_VALUE;
  }

  private static int indexOf(long key) {
    return (int) key & ((1 << INDEX_BITS) - 1);
  }
}
