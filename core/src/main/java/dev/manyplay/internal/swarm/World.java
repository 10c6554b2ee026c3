package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.swarm.kernel.Grid;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Wall;
import java.util.List;

/** What never changes in a swarm: its settings and its walls. Immutable. */
public final class World {
  /** Cells are narrow, since a row's cells are consecutive and cost nothing to cross. */
  private static final float COLUMNS_PER_RANGE = 2;

  private static final float ROWS_PER_RANGE = 1;

  /** Never empty, as no buffer may be. */
  final int[] walls;

  final boolean walled;

  /** No neighbour is farther along an axis. */
  final float margin;

  private final int[] settings = new int[Control.BUCKETS];

  public World(
      float timeStep,
      float range,
      int neighbours,
      float horizon,
      float wallHorizon,
      List<Polygon> polygons) {
    int[] tree = WallTree.of(polygons);
    walled = tree.length > 0;
    walls = walled ? tree : new int[1];
    margin = Grid.reach(range * range);
    putReal(settings, Control.TIME_STEP, timeStep);
    putReal(settings, Control.STEP_RATE, 1 / timeStep);
    putReal(settings, Control.HORIZON_RATE, 1 / horizon);
    putReal(settings, Control.WALL_HORIZON, wallHorizon);
    settings[Control.WALL_NODES] = tree.length / Wall.WORDS;
    putReal(settings, Control.RANGE, range);
    settings[Control.NEIGHBOURS] = neighbours;
    putReal(settings, Control.COLUMNS_PER_UNIT, COLUMNS_PER_RANGE / margin);
    putReal(settings, Control.ROWS_PER_UNIT, ROWS_PER_RANGE / margin);
  }

  float timeStep() {
    return real(settings, Control.TIME_STEP);
  }

  float range() {
    return real(settings, Control.RANGE);
  }

  boolean heedsNeighbours() {
    return settings[Control.NEIGHBOURS] > 0;
  }

  /** Returns the size of the grid's table: at least a bucket for each agent. */
  static int bucketsFor(int agents) {
    return Math.max(Grid.MIN_BUCKETS, Integer.highestOneBit(agents - 1) << 1);
  }

  /** Writes the settings, and a grid for so many agents, into a control block. */
  void describe(int[] control, int agents) {
    System.arraycopy(settings, 0, control, 0, settings.length);
    control[Control.BUCKETS] = bucketsFor(agents);
    control[Control.ROW_STRIDE] = Grid.rowStride(control[Control.BUCKETS]);
  }
}
