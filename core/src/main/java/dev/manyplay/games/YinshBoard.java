package dev.manyplay.games;

/**
 * What stands on the 85 points of YINSH. A point is {@code 16 * column + row}, both from 1 to 11.
 *
 * <p>The board is kept three times, as the 11 lines of each axis, so that a ring's moves along a
 * line and the rows on it take a few bit operations. A line has a bit for each place in its low
 * half, and another in its high half. One alone is a marker; both are a ring or the outside.
 */
final class YinshBoard {
  static final int AXES = 3;
  static final int LINES = 11 * AXES;
  static final int SYMMETRIES = 12;
  static final int WHITE = 1;
  static final int BLACK = 1 << 16;

  /** Toggling this puts or takes a ring, and turns a marker over. */
  static final int BOTH = WHITE | BLACK;

  private static final int[] FIRST_ROW = {2, 1, 1, 1, 1, 2, 2, 3, 4, 5, 7};
  private static final int[] LAST_ROW = {5, 7, 8, 9, 10, 10, 11, 11, 11, 11, 10};

  private final int[] lines = new int[LINES];

  YinshBoard() {
    for (int line = 0; line < LINES; line++) {
      lines[line] = -1;
    }
    for (int point = 0; point < 256; point++) {
      if (exists(point)) {
        toggle(point, BOTH);
      }
    }
  }

  static boolean exists(int point) {
    int column = point / 16 - 1;
    int row = point % 16;
    return column >= 0 && column < 11 && row >= FIRST_ROW[column] && row <= LAST_ROW[column];
  }

  /** Returns a bit for each place of a column, counted from 0, that is on the board. */
  static int places(int column) {
    return (2 << LAST_ROW[column]) - (1 << FIRST_ROW[column]);
  }

  /** Turns a point about F6 by sixths, and from symmetry 6 on mirrors it. No point, 0, stays. */
  static int image(int point, int symmetry) {
    int x = (point >> 4) - 6;
    int y = (point & 15) - 6;
    for (int i = 0; i < symmetry % 6; i++) {
      int turned = x - y;
      y = x;
      x = turned;
    }
    return point == 0 ? 0 : symmetry < 6 ? 16 * (x + 6) + y + 6 : 16 * (y + 6) + x + 6;
  }

  /** Returns the line through a point: its column, its row or its diagonal. */
  static int line(int point, int axis) {
    int column = point >> 4;
    int row = point & 15;
    return axis == 0 ? column - 1 : axis == 1 ? 10 + row : 27 + column - row;
  }

  /** Returns a point's place on the line of an axis. */
  static int place(int point, int axis) {
    return axis == 0 ? point & 15 : point >> 4;
  }

  static int point(int line, int place) {
    int column = line < 11 ? line + 1 : place;
    int row = line < 11 ? place : line < 22 ? line - 10 : place + 27 - line;
    return 16 * column + row;
  }

  /** Returns what leads from one point to the next towards another on the same line. */
  static int step(int from, int to) {
    return 16 * Integer.signum((to >> 4) - (from >> 4)) + Integer.signum((to & 15) - (from & 15));
  }

  /** Returns {@link #WHITE}, {@link #BLACK}, {@link #BOTH} or 0. */
  int at(int point) {
    return lines[line(point, 0)] >>> place(point, 0) & BOTH;
  }

  void toggle(int point, int piece) {
    for (int axis = 0; axis < AXES; axis++) {
      lines[line(point, axis)] ^= piece << place(point, axis);
    }
  }

  int emptyPlaces(int line) {
    return ~(lines[line] | lines[line] >>> 16) & 0xFFFF;
  }

  /** Returns the places on a line where a ring can land. */
  int landings(int line, int place) {
    int empty = emptyPlaces(line);
    int markers = (lines[line] ^ lines[line] >>> 16) & 0xFFFF;
    int above = Integer.lowestOneBit(~empty & (-2 << place));
    int below = highestBit(~empty & ((1 << place) - 1));
    int slides = above - 2 * below;
    // A carry runs up through a run of markers and stops on the first place past it.
    int jumps = (markers + above) | highestBit(~markers & (2 * below - 1));
    return (slides | jumps) & empty;
  }

  private static int highestBit(int bits) {
    return Integer.MIN_VALUE >>> Integer.numberOfLeadingZeros(bits);
  }

  /** Returns the markers on a line: white's in the low half, black's in the high. */
  int markers(int line) {
    return lines[line] & ~Integer.rotateLeft(lines[line], 16);
  }

  /** Returns where five markers in a row begin: white's in the low half, black's in the high. */
  int rowStarts(int line) {
    int markers = markers(line);
    int pairs = markers & markers >>> 1;
    return pairs & pairs >>> 2 & markers >>> 4;
  }

  static String name(int point) {
    return Character.toString('A' + point / 16 - 1) + point % 16;
  }
}
