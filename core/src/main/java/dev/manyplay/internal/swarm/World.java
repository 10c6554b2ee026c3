package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.swarm.kernel.Grid;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Wall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A swarm's settings and its walls. Immutable. */
public final class World {
  /** Cells are narrow, since a row's cells are consecutive and cost nothing to cross. */
  private static final float COLUMNS_PER_RANGE = 2;

  private static final float ROWS_PER_RANGE = 1;

  /** Never empty, as no buffer may be. */
  final int[] walls;

  final boolean walled;

  /** No neighbour is farther along an axis. */
  final float margin;

  /** Null where ORCA steers, and nothing is sampled. */
  final @Nullable Student student;

  private final int[] settings;

  public World(
      float timeStep,
      float range,
      int neighbours,
      float horizon,
      float wallHorizon,
      List<Polygon> polygons,
      @Nullable Student student) {
    this(new int[Control.BUCKETS], Grid.reach(range * range), polygons, student);
    putReal(settings, Control.TIME_STEP, timeStep);
    putReal(settings, Control.STEP_RATE, 1 / timeStep);
    putReal(settings, Control.HORIZON_RATE, 1 / horizon);
    putReal(settings, Control.WALL_HORIZON, wallHorizon);
    putReal(settings, Control.RANGE, range);
    settings[Control.NEIGHBOURS] = neighbours;
    putReal(settings, Control.COLUMNS_PER_UNIT, COLUMNS_PER_RANGE / margin);
    putReal(settings, Control.ROWS_PER_UNIT, ROWS_PER_RANGE / margin);
  }

  private World(int[] settings, float margin, List<Polygon> polygons, @Nullable Student student) {
    this.student = student;
    this.settings = settings;
    this.margin = margin;
    int[] tree = WallTree.of(polygons);
    walled = tree.length > 0;
    walls = walled ? tree : new int[1];
    settings[Control.WALL_NODES] = tree.length / Wall.WORDS;
  }

  World withWalls(List<Polygon> polygons) {
    return new World(settings.clone(), margin, polygons, student);
  }

  /** Refuses settings under which avoidance looks less than a step ahead. */
  public void checkFitForWalls() {
    float wallHorizon = real(settings, Control.WALL_HORIZON);
    if (wallHorizon < timeStep()) {
      throw new IllegalArgumentException(
          "the time horizon for obstacles (%s) must be at least the time step (%s)"
              .formatted(wallHorizon, timeStep()));
    }
  }

  float timeStep() {
    return real(settings, Control.TIME_STEP);
  }

  float range() {
    return real(settings, Control.RANGE);
  }

  /** Returns the student, if it is the one that steers. */
  @Nullable Student steeringStudent() {
    return student == null || student.role == Student.Role.WATCHING ? null : student;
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
    control[Control.SHIELDED] = student != null && student.role == Student.Role.SHIELDED ? 1 : 0;
  }
}
