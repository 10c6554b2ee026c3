package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.AgentAvoidance.TINY;
import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;

/**
 * Turns an agent's wish from its goal to the best cell nearby that it can walk straight to. It
 * keeps no path, so an agent that is pushed aside goes on from where it is.
 */
@Terminates
public final class NavigationKernel {
  /** The walk to a cell counts for less than the way from there, so cells further on win ties. */
  private static final float WALK_COST = 0.9f * FieldKernels.STRAIGHT;

  private static final int NONE = -1;

  private final WallSweep sweep = new WallSweep();

  // The cell last chosen, and the cost of the way through it.
  private int cell;
  private int cost;

  /** Returns the centre of a column or a row, given the control word of that axis's origin. */
  public static float centre(int[] control, int origin, int index) {
    return real(control, origin) + (index + 0.5f) * real(control, Control.MAP_CELL);
  }

  /** Returns the column or row of a coordinate, or the nearest if it is off the map. */
  public static int index(int[] control, int origin, float coordinate, int count) {
    float scaled = (coordinate - real(control, origin)) / real(control, Control.MAP_CELL);
    return scaled < 0 ? 0 : scaled < count ? (int) scaled : count - 1;
  }

  /** A lane is a place in grid order. One that faults leaves its agent unmoved, which shows. */
  @Kernel
  public static void navigate(
      int lane,
      NavigationKernel work,
      int[] control,
      int[] starts,
      int[] order,
      int[] traits,
      int[] routes,
      int[] fields,
      int[] walls,
      float[] points,
      int[] bodies) {
    LaunchProof.sign(lane, control);
    if (lane >= starts[control[Control.BUCKETS]]) {
      return;
    }
    int body = lane * Body.WORDS;
    int slot = bodies[body + Body.SLOT];
    bodies[body + Body.SLOT] = -1;
    int field = routes[order[lane]];
    if (field >= 0) {
      float x = points[2 * lane + Motion.X];
      float y = points[2 * lane + Motion.Y];
      float goalX = real(traits, order[lane] * Traits.WORDS + Traits.AIM_X);
      float goalY = real(traits, order[lane] * Traits.WORDS + Traits.AIM_Y);
      float radius = real(bodies, body + Body.RADIUS);
      if (work.findDetour(x, y, goalX, goalY, radius, field, control, fields, walls)) {
        int columns = control[Control.MAP_COLUMNS];
        float toX = centre(control, Control.MAP_X, work.cell % columns) - x;
        float toY = centre(control, Control.MAP_Y, work.cell / columns) - y;
        float square = toX * toX + toY * toY;
        float speed = real(bodies, body + Body.TOP_SPEED);
        float rate = square > TINY ? speed / (float) Math.sqrt(square) : 0;
        float landing = real(control, Control.STEP_RATE);
        rate = rate < landing ? rate : landing;
        float veer = GridKernels.veer(bodies[body + Body.ID]);
        putReal(bodies, body + Body.WISH_X, (toX + veer * toY) * rate);
        putReal(bodies, body + Body.WISH_Y, (toY - veer * toX) * rate);
      }
    }
    bodies[body + Body.SLOT] = slot;
  }

  /** Sets {@link #cell}, or returns false if the agent should head straight for its goal. */
  private boolean findDetour(
      float x,
      float y,
      float goalX,
      float goalY,
      float radius,
      int field,
      int[] control,
      int[] fields,
      int[] walls) {
    int columns = control[Control.MAP_COLUMNS];
    int first = field * columns * control[Control.MAP_ROWS];
    int nodes = control[Control.WALL_NODES];
    float clearance = real(control, Control.MAP_CLEARANCE);
    float room = radius < clearance ? radius : clearance;
    float sight = (2 * control[Control.MAP_WINDOW] + 1) * real(control, Control.MAP_CELL);
    boolean near = Math.abs(goalX - x) <= sight && Math.abs(goalY - y) <= sight;
    if (near && sweep.isClear(x, y, goalX, goalY, room, nodes, walls)) {
      return false;
    }
    cell = NONE;
    cost = Integer.MIN_VALUE;
    boolean found = false;
    while (!found && chooseNext(x, y, first, control, fields)) {
      float toX = centre(control, Control.MAP_X, cell % columns);
      float toY = centre(control, Control.MAP_Y, cell / columns);
      found = sweep.isClear(x, y, toX, toY, room, nodes, walls);
    }
    // A goal too near a wall for the whole agent is approached from the field's source.
    return found
        && !(fields[first + cell] == FieldKernels.AT_GOAL
            && sweep.isClear(x, y, goalX, goalY, 0, nodes, walls));
  }

  /** Moves on to the next cheapest cell of the window around a point, if there is one. */
  private boolean chooseNext(float x, float y, int first, int[] control, int[] fields) {
    int columns = control[Control.MAP_COLUMNS];
    int rows = control[Control.MAP_ROWS];
    int window = control[Control.MAP_WINDOW];
    int homeColumn = index(control, Control.MAP_X, x, columns);
    int homeRow = index(control, Control.MAP_Y, y, rows);
    float rate = WALK_COST / real(control, Control.MAP_CELL);
    int best = NONE;
    int bestCost = Integer.MAX_VALUE;
    int lastRow = Math.min(rows - 1, homeRow + window);
    int lastColumn = Math.min(columns - 1, homeColumn + window);
    for (int row = Math.max(0, homeRow - window); row <= lastRow; row++) {
      for (int column = Math.max(0, homeColumn - window); column <= lastColumn; column++) {
        int candidate = row * columns + column;
        int value = fields[first + candidate];
        float dx = centre(control, Control.MAP_X, column) - x;
        float dy = centre(control, Control.MAP_Y, row) - y;
        float walk = rate * (float) Math.sqrt(dx * dx + dy * dy);
        int total = (walk < 0x1p29f ? (int) walk : 1 << 29) - value;
        if (value != 0
            && total < bestCost
            && (total > cost || (total == cost && candidate > cell))) {
          best = candidate;
          bestCost = total;
        }
      }
    }
    cell = best;
    cost = bestCost;
    return best != NONE;
  }
}
