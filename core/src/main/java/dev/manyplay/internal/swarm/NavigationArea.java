package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;

import dev.manyplay.internal.swarm.kernel.Layout.Control;

/**
 * The square cells on which agents find their ways.
 *
 * @param clearance how far ways keep from walls
 */
public record NavigationArea(float x, float y, int columns, int rows, float cell, float clearance) {
  private static final int MOST_CLEARANCE_IN_CELLS = 4;

  /** Covers a rectangle, and checks the values. */
  public static NavigationArea of(
      float minX, float minY, float maxX, float maxY, float cell, float clearance) {
    double width =
        (double) SwarmLimits.coordinate("maxX", maxX) - SwarmLimits.coordinate("minX", minX);
    double height =
        (double) SwarmLimits.coordinate("maxY", maxY) - SwarmLimits.coordinate("minY", minY);
    if (width <= 0 || height <= 0) {
      throw new IllegalArgumentException(
          "the area to navigate must have its minX and minY below its maxX and maxY");
    }
    double columns = Math.ceil(width / SwarmLimits.scale("the cell size", cell));
    double rows = Math.ceil(height / cell);
    if (columns * rows > SwarmLimits.CELLS) {
      throw new IllegalArgumentException(
          "the area to navigate has at most %d cells, not %.0f by %.0f"
              .formatted(SwarmLimits.CELLS, columns, rows));
    }
    if (SwarmLimits.magnitude("the clearance", clearance) > MOST_CLEARANCE_IN_CELLS * cell) {
      throw new IllegalArgumentException(
          "the clearance (%s) must be at most %d cells of %s"
              .formatted(clearance, MOST_CLEARANCE_IN_CELLS, cell));
    }
    return new NavigationArea(minX, minY, (int) columns, (int) rows, cell, clearance);
  }

  int cells() {
    return columns * rows;
  }

  /** Returns how many cells an agent looks to each side: enough to see past the clearance. */
  int window() {
    return 1 + Math.round(clearance / cell);
  }

  void describe(int[] control) {
    putReal(control, Control.MAP_X, x);
    putReal(control, Control.MAP_Y, y);
    control[Control.MAP_COLUMNS] = columns;
    control[Control.MAP_ROWS] = rows;
    putReal(control, Control.MAP_CELL, cell);
    putReal(control, Control.MAP_CLEARANCE, clearance);
    control[Control.MAP_WINDOW] = window();
  }
}
