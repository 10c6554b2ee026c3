package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.FieldKernels.DIRECTIONS;
import static dev.manyplay.internal.swarm.kernel.FieldKernels.columnStep;
import static dev.manyplay.internal.swarm.kernel.FieldKernels.rowStep;

import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Wall;
import dev.manyplay.internal.swarm.kernel.NavigationKernel;
import dev.manyplay.internal.swarm.kernel.WallSweep;

/** The links between the centres of adjacent cells that keep the clearance from all walls. */
final class NavigationGraph {
  static final int NO_CELL = -1;

  final NavigationArea area;

  /** For each cell, a bit for each direction that is open. Links run both ways. */
  final int[] links;

  private final int[] walls;
  private final int nodes;
  private final int[] control = new int[Control.WORDS];
  private final WallSweep sweep = new WallSweep();

  NavigationGraph(NavigationArea area, int[] walls) {
    this.area = area;
    this.walls = walls;
    nodes = walls.length / Wall.WORDS;
    area.describe(control);
    links = new int[area.cells()];
    for (int cell = 0; cell < links.length; cell++) {
      links[cell] = exits(cell % area.columns(), cell / area.columns());
    }
    // A wall stops only those who come from its open side.
    for (int cell = 0; cell < links.length; cell++) {
      for (int open = links[cell]; open != 0; open &= open - 1) {
        int direction = Integer.numberOfTrailingZeros(open);
        int next = cell + rowStep(direction) * area.columns() + columnStep(direction);
        if ((links[next] & (1 << (direction ^ (DIRECTIONS / 2)))) == 0) {
          links[cell] &= ~(1 << direction);
        }
      }
    }
  }

  /** Returns the nearest linked cell that is in sight of a goal, or {@link #NO_CELL}. */
  int sourceOf(float goalX, float goalY) {
    int homeColumn = NavigationKernel.index(control, Control.MAP_X, goalX, area.columns());
    int homeRow = NavigationKernel.index(control, Control.MAP_Y, goalY, area.rows());
    int window = area.window();
    int source = NO_CELL;
    double least = Double.POSITIVE_INFINITY;
    for (int row = homeRow - window; row <= homeRow + window; row++) {
      for (int column = homeColumn - window; column <= homeColumn + window; column++) {
        double dx = x(column) - goalX;
        double dy = y(row) - goalY;
        if (dx * dx + dy * dy < least
            && contains(column, row)
            && links[row * area.columns() + column] != 0
            && sweep.isClear(goalX, goalY, x(column), y(row), 0, nodes, walls)
            && sweep.isClear(x(column), y(row), goalX, goalY, 0, nodes, walls)) {
          source = row * area.columns() + column;
          least = dx * dx + dy * dy;
        }
      }
    }
    return source;
  }

  private int exits(int column, int row) {
    float x = x(column);
    float y = y(row);
    boolean inTheOpen =
        sweep.fits(x, y, 1.1f * area.clearance() + 1.5f * area.cell(), nodes, walls);
    if (!inTheOpen && !sweep.fits(x, y, area.clearance(), nodes, walls)) {
      return 0;
    }
    int exits = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
      int toColumn = column + columnStep(direction);
      int toRow = row + rowStep(direction);
      if (contains(toColumn, toRow)
          && (inTheOpen
              || sweep.isClear(x, y, x(toColumn), y(toRow), area.clearance(), nodes, walls))) {
        exits |= 1 << direction;
      }
    }
    return exits;
  }

  private boolean contains(int column, int row) {
    return column >= 0 && column < area.columns() && row >= 0 && row < area.rows();
  }

  private float x(int column) {
    return NavigationKernel.centre(control, Control.MAP_X, column);
  }

  private float y(int row) {
    return NavigationKernel.centre(control, Control.MAP_Y, row);
  }
}
