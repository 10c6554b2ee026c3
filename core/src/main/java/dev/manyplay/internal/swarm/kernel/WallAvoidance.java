package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.AgentAvoidance.TINY;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Wall;

/**
 * The half-planes that walls leave to an agent (section 5.4 of the ORCA paper).
 *
 * <p>An edge, thickened by the agent's radius, is a capsule. Any line that touches the capsule and
 * has the agent on its other side makes a safe half-plane. The one chosen leaves most room to the
 * point that the agent would reach at its present velocity. Each end of the edge offers an arc of
 * such lines' normals, which stops where the next edge of the outline takes over.
 */
@Terminates
final class WallAvoidance {
  /** The most half-planes of walls for one agent; the nearest edges make them. */
  static final int CAPACITY = 16;

  private static final float NO_ROOM = Float.NEGATIVE_INFINITY;
  private static final float SLACK = 1e-5f;

  private float x;
  private float y;
  private float radius;
  private float horizon;
  private float travelX;
  private float travelY;

  // The best line so far, in the frame of the edge: x runs along it and y away from the solid.
  private float room;
  private float lineX;
  private float lineY;
  private boolean handedOver;

  void constrain(
      int self,
      Nearest edges,
      VelocityProgram program,
      int[] control,
      float[] points,
      int[] bodies,
      int[] walls) {
    x = points[2 * self];
    y = points[2 * self + 1];
    radius = real(bodies, self * Body.WORDS + Body.RADIUS);
    horizon = real(control, Control.WALL_HORIZON);
    travelX = horizon * real(bodies, self * Body.WORDS + Body.VX);
    travelY = horizon * real(bodies, self * Body.WORDS + Body.VY);
    float range = horizon * real(bodies, self * Body.WORDS + Body.TOP_SPEED) + radius;

    // Most edges are hidden behind nearer ones, so a full list is followed by the next nearest.
    float doneDistance = -1;
    int doneRank = 0;
    do {
      edges.reset(Nearest.CAPACITY, range * range);
      findEdges(edges, doneDistance, doneRank, control[Control.WALL_NODES], walls);
      for (int i = 0; i < edges.size && program.size < CAPACITY; i++) {
        int edge = edges.record(i) * Wall.WORDS;
        doneDistance = edges.distanceSquared(i);
        doneRank = walls[edge + Wall.RANK];
        avoid(edge, doneDistance, program, walls);
      }
    } while (edges.size == Nearest.CAPACITY && program.size < CAPACITY);
    program.firm = program.size;
  }

  /** Lists the nearest edges that face the agent and come after the one done last. */
  private void findEdges(Nearest edges, float doneDistance, int doneRank, int nodes, int[] walls) {
    int node = 0;
    while (node < nodes) {
      int at = node * Wall.WORDS;
      int rank = walls[at + Wall.RANK];
      float ax = real(walls, at + Wall.AX) - x;
      float ay = real(walls, at + Wall.AY) - y;
      float bx = real(walls, at + Wall.BX) - x;
      float by = real(walls, at + Wall.BY) - y;
      float gapX = gap(ax, bx);
      float gapY = gap(ay, by);
      float boxDistance = gapX * gapX + gapY * gapY;
      if (rank < 0) {
        node = boxDistance > edges.bound ? walls[at + Wall.SKIP] : node + 1;
        continue;
      }
      float alongX = real(walls, at + Wall.ALONG_X);
      float alongY = real(walls, at + Wall.ALONG_Y);
      float height = ay * alongX - ax * alongY;
      float distance = height * height;
      boolean faces = height > 0;
      boolean beforeA = ax * alongX + ay * alongY > 0;
      if (beforeA || bx * alongX + by * alongY < 0) {
        distance = beforeA ? ax * ax + ay * ay : bx * bx + by * by;
        // Seen end on, neither side of a thin wall would face the agent.
        boolean thin = real(walls, at + Wall.TURNS + (beforeA ? 0 : 2)) == -1;
        faces |= thin && height > -SLACK * (Math.abs(ax) + Math.abs(ay));
      }
      // Rounding must not bring an edge nearer than the boxes around it.
      distance = distance > boxDistance ? distance : boxDistance;
      boolean fresh = distance > doneDistance || (distance == doneDistance && rank > doneRank);
      if (faces && fresh && distance <= edges.bound) {
        edges.offer(distance, node, walls, Wall.WORDS);
        if (edges.isFull()) {
          edges.thin(walls, Wall.WORDS);
        }
      }
      node++;
    }
    edges.rank(walls, Wall.WORDS);
  }

  /** Returns how far 0 is from the interval between two values. */
  private static float gap(float a, float b) {
    float low = a < b ? a : b;
    float high = a < b ? b : a;
    return low > 0 ? low : high < 0 ? -high : 0;
  }

  private void avoid(int edge, float distanceSquared, VelocityProgram program, int[] walls) {
    float ax = real(walls, edge + Wall.AX) - x;
    float ay = real(walls, edge + Wall.AY) - y;
    float bx = real(walls, edge + Wall.BX) - x;
    float by = real(walls, edge + Wall.BY) - y;
    for (int i = 0; i < program.size; i++) {
      float needed = touchingOffset(program.normalsX[i], program.normalsY[i], ax, ay, bx, by);
      if (needed <= program.offsets[i] + SLACK) {
        return;
      }
    }
    float alongX = real(walls, edge + Wall.ALONG_X);
    float alongY = real(walls, edge + Wall.ALONG_Y);
    float height = ay * alongX - ax * alongY;
    float start = ax * alongX + ay * alongY;
    float end = bx * alongX + by * alongY;
    boolean touching = distanceSquared <= radius * radius;
    room = NO_ROOM;
    lineX = 0;
    lineY = 1;
    handedOver = false;
    if (touching && start <= 0 && end >= 0) {
      room = 0;
    } else {
      float travelAlong = travelX * alongX + travelY * alongY;
      float travelOut = travelX * alongY - travelY * alongX;
      for (int side = 0; side < 2; side++) {
        // B is handled as A is, in a mirror.
        float mirror = side == 0 ? 1 : -1;
        float corner = side == 0 ? start : -end;
        float cos = real(walls, edge + Wall.TURNS + 2 * side);
        float sin = real(walls, edge + Wall.TURNS + 2 * side + 1);
        if (touching) {
          leaveCorner(mirror, corner, height, cos, sin);
        } else {
          passCorner(mirror, corner, height, cos, sin, mirror * travelAlong, travelOut);
        }
      }
    }
    if (room > NO_ROOM && !handedOver) {
      float normalX = lineX * alongX + lineY * alongY;
      float normalY = lineX * alongY - lineY * alongX;
      float offset = touchingOffset(normalX, normalY, ax, ay, bx, by);
      // An agent that is in the wall may stay where it is, but goes no deeper.
      program.require(normalX, normalY, offset < 0 ? offset : 0);
    }
  }

  /** Returns the offset at which a half-plane of velocities just keeps the agent off an edge. */
  private float touchingOffset(
      float normalX, float normalY, float ax, float ay, float bx, float by) {
    float a = normalX * ax + normalY * ay;
    float b = normalX * bx + normalY * by;
    return ((a > b ? a : b) + radius) / horizon;
  }

  /** Handles a corner at (corner, -height) that the agent may be touching. */
  private void leaveCorner(float mirror, float corner, float height, float cos, float sin) {
    float lengthSquared = corner * corner + height * height;
    if (corner > 0 && sin >= 0 && lengthSquared > TINY) {
      float scale = 1 / (float) Math.sqrt(lengthSquared);
      // Of two edges that face the agent, the one that starts at the corner answers for it.
      boolean nextFaces = corner * sin + height * cos > 0;
      consider(0, -mirror * corner * scale, height * scale, mirror < 0 && nextFaces);
    }
  }

  /**
   * Considers the normals at a corner at (corner, -height), from which the edge runs towards +x.
   * They turn anticlockwise from an inner to an outer one.
   */
  private void passCorner(
      float mirror, float corner, float height, float cos, float sin, float toX, float toY) {
    boolean seesFace = height > radius;
    if (!seesFace && (corner <= 0 || sin < 0)) {
      return;
    }
    float lengthSquared = corner * corner + height * height;
    float tangentSquared = lengthSquared - radius * radius;
    float tangent = tangentSquared > 0 ? (float) Math.sqrt(tangentSquared) : 0;
    float scale = 1 / (lengthSquared > TINY ? lengthSquared : TINY);
    float innerX = seesFace ? 0 : (tangent * height - radius * corner) * scale;
    float innerY = seesFace ? 1 : (radius * height + tangent * corner) * scale;
    float outerX = (-tangent * height - radius * corner) * scale;
    float outerY = (radius * height - tangent * corner) * scale;
    // The normal of the next edge is (-sin, cos).
    boolean cutShort = -sin * outerY - cos * outerX >= 0;
    if (sin >= 0 && cutShort) {
      outerX = -sin;
      outerY = cos;
      if (innerX * outerY - innerY * outerX < 0) {
        return;
      }
    }
    float fromX = toX - corner;
    float fromY = toY + height;
    consider(innerX * fromX + innerY * fromY, mirror * innerX, innerY, false);
    if (sin < 0) {
      return;
    }
    float fromSquared = fromX * fromX + fromY * fromY;
    if (innerX * fromY - innerY * fromX > 0
        && fromX * outerY - fromY * outerX > 0
        && fromSquared > TINY) {
      float length = (float) Math.sqrt(fromSquared);
      consider(length, mirror * fromX / length, fromY / length, false);
    } else {
      consider(outerX * fromX + outerY * fromY, mirror * outerX, outerY, cutShort);
    }
  }

  private void consider(float roomLeft, float normalX, float normalY, boolean nextEdges) {
    if (roomLeft > room) {
      room = roomLeft;
      lineX = normalX;
      lineY = normalY;
      handedOver = nextEdges;
    }
  }
}
