package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.AgentAvoidance.TINY;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Wall;

/**
 * Tests a straight move of a disc against every wall. {@link WallAvoidance} heeds only some edges,
 * and positions are rounded, so it is this test that makes walls hold.
 *
 * <p>Whether the centre reaches an edge is decided exactly. How near the rim comes is measured in
 * floats.
 */
@Terminates
public final class WallSweep {
  /** The part of its radius that a disc keeps from walls. The rest is room for rounding. */
  private static final float KEPT = 0.99f;

  private static final int ATTEMPTS = 16;

  // Where move() ended, and the part of the velocity that took it there.
  float endX;
  float endY;
  float taken;

  private final Orientation orientation = new Orientation();

  // The edge that stopped the last move, and by how much the move came too near it.
  private int obstacle;
  private float shortfall;

  /** Whether the last move started in a wall. */
  private boolean embedded;

  /** Moves as far as walls allow: first a little off the wall in the way, then half as far. */
  void move(float x, float y, float dx, float dy, float radius, int nodes, int[] walls) {
    taken = 1;
    endX = x + dx;
    endY = y + dy;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (isClear(x, y, endX, endY, radius, nodes, walls)) {
        return;
      }
      if ((attempt & 1) == 0) {
        backOff(x, y, taken * (Math.abs(dx) + Math.abs(dy)), walls);
      } else {
        taken *= 0.5f;
        endX = x + taken * dx;
        endY = y + taken * dy;
      }
    }
    taken = 0;
    endX = x;
    endY = y;
  }

  /** Undoes what rounding can have done, so that an agent still slides along a wall. */
  private void backOff(float x, float y, float stride, int[] walls) {
    float ax = real(walls, obstacle + Wall.AX) - x;
    float ay = real(walls, obstacle + Wall.AY) - y;
    float rounding = (Math.abs(x) + Math.abs(y) + Math.abs(ax) + Math.abs(ay) + stride) * 0x1p-23f;
    float distance = shortfall + rounding;
    distance = distance < 0.25f * stride ? distance : 0.25f * stride;
    endX += distance * real(walls, obstacle + Wall.ALONG_Y);
    endY -= distance * real(walls, obstacle + Wall.ALONG_X);
  }

  /**
   * Returns whether a disc gets from one point to another. One that starts in a wall may stay as
   * deep, and an edge that the centre starts on or behind does not hold it.
   */
  public boolean isClear(
      float x, float y, float toX, float toY, float radius, int nodes, int[] walls) {
    float left = (x < toX ? x : toX) - radius;
    float right = (x < toX ? toX : x) + radius;
    float bottom = (y < toY ? y : toY) - radius;
    float top = (y < toY ? toY : y) + radius;
    float allowed = KEPT * radius * KEPT * radius;
    float least = allowed;
    boolean crossed = false;
    int node = 0;
    while (node < nodes && !crossed) {
      int at = node * Wall.WORDS;
      float ax = real(walls, at + Wall.AX);
      float ay = real(walls, at + Wall.AY);
      float bx = real(walls, at + Wall.BX);
      float by = real(walls, at + Wall.BY);
      boolean near = overlaps(ax, bx, left, right) && overlaps(ay, by, bottom, top);
      boolean leaf = walls[at + Wall.RANK] >= 0;
      node = near || leaf ? node + 1 : walls[at + Wall.SKIP];
      if (near && leaf) {
        int side = orientation.of(ax, ay, bx, by, x, y);
        if (side <= 0) {
          float before = distanceSquared(ax - x, ay - y, bx - x, by - y, at, walls);
          float after = distanceSquared(ax - toX, ay - toY, bx - toX, by - toY, at, walls);
          float passing = passingSquared(ax - x, ay - y, toX - x, toY - y, after);
          passing = passingSquared(bx - x, by - y, toX - x, toY - y, passing);
          allowed = before < allowed ? before : allowed;
          crossed = reaches(side, ax, ay, bx, by, x, y, toX, toY);
          obstacle = crossed || passing < least ? at : obstacle;
          least = passing < least ? passing : least;
        }
      }
    }
    embedded = allowed < KEPT * radius * KEPT * radius;
    shortfall = crossed ? 0 : (float) Math.sqrt(allowed) - (float) Math.sqrt(least);
    return !crossed && least >= allowed;
  }

  /** Returns whether a disc is clear of the edges that face it. */
  public boolean fits(float x, float y, float radius, int nodes, int[] walls) {
    return isClear(x, y, x, y, radius, nodes, walls) && !embedded;
  }

  /** Returns whether a point that starts on the given side of an edge touches it on its way. */
  private boolean reaches(
      int side, float ax, float ay, float bx, float by, float x, float y, float toX, float toY) {
    int endSide = orientation.of(ax, ay, bx, by, toX, toY);
    if (side == 0) {
      return endSide == 0
          && !(overlaps(ax, bx, x, x) && overlaps(ay, by, y, y))
          && overlaps(ax, bx, x < toX ? x : toX, x < toX ? toX : x)
          && overlaps(ay, by, y < toY ? y : toY, y < toY ? toY : y);
    }
    return endSide >= 0
        && orientation.of(x, y, toX, toY, ax, ay) * orientation.of(x, y, toX, toY, bx, by) <= 0;
  }

  private static boolean overlaps(float a, float b, float low, float high) {
    return (a >= low || b >= low) && (a <= high || b <= high);
  }

  /** Returns the squared distance from the origin to an edge whose ends are given from there. */
  private static float distanceSquared(
      float ax, float ay, float bx, float by, int edge, int[] walls) {
    float alongX = real(walls, edge + Wall.ALONG_X);
    float alongY = real(walls, edge + Wall.ALONG_Y);
    float height = ay * alongX - ax * alongY;
    float square = bx * alongX + by * alongY < 0 ? bx * bx + by * by : height * height;
    square = ax * alongX + ay * alongY > 0 ? ax * ax + ay * ay : square;
    return square > TINY ? square : 0;
  }

  /** Lowers a squared distance to that at which a move from the origin passes a corner. */
  private static float passingSquared(float x, float y, float dx, float dy, float least) {
    float lengthSquared = dx * dx + dy * dy;
    float ahead = x * dx + y * dy;
    if (ahead <= TINY || ahead >= lengthSquared) {
      return least;
    }
    float part = ahead / lengthSquared;
    float offX = x - part * dx;
    float offY = y - part * dy;
    // Rounding must not forbid the tangent to an agent that touches the corner.
    float square = (offX * offX + offY * offY) * 1.0001f + TINY;
    return square < least ? square : least;
  }
}
