package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Standing;

/**
 * The half-plane that each neighbour leaves to an agent (section 4 of the ORCA paper).
 *
 * <p>The relative velocities that collide within the horizon form a cone with a round tip. The
 * agent takes half of the shortest way from the present relative velocity to that cone's border. Of
 * two agents with different priorities, the lower takes all of it.
 */
@Terminates
final class AgentAvoidance {
  /** A vector with a smaller square has no direction that floats can tell. */
  static final float TINY = 1e-30f;

  private AgentAvoidance() {}

  static void constrain(
      int self,
      boolean priorities,
      Nearest neighbours,
      VelocityProgram program,
      int[] control,
      float[] points,
      int[] bodies,
      int[] standings) {
    float x = points[2 * self];
    float y = points[2 * self + 1];
    float vx = real(bodies, self * Body.WORDS + Body.VX);
    float vy = real(bodies, self * Body.WORDS + Body.VY);
    float radius = real(bodies, self * Body.WORDS + Body.RADIUS);
    float horizonRate = real(control, Control.HORIZON_RATE);
    float stepRate = real(control, Control.STEP_RATE);
    int priority = priorities ? Standing.priority(standings[self]) : 0;
    for (int i = 0; i < neighbours.size; i++) {
      int other = neighbours.record(i);
      float toX = points[2 * other] - x;
      float toY = points[2 * other + 1] - y;
      float closingX = vx - real(bodies, other * Body.WORDS + Body.VX);
      float closingY = vy - real(bodies, other * Body.WORDS + Body.VY);
      float contact = radius + real(bodies, other * Body.WORDS + Body.RADIUS);
      float distanceSquared = toX * toX + toY * toY;
      float tangentSquared = distanceSquared - contact * contact;

      // Agents that overlap already have one step to part.
      boolean apart = tangentSquared > TINY;
      float rate = apart ? horizonRate : stepRate;
      float fromTipX = closingX - rate * toX;
      float fromTipY = closingY - rate * toY;
      float fromTipSquared = fromTipX * fromTipX + fromTipY * fromTipY;
      float ahead = fromTipX * toX + fromTipY * toY;
      boolean tip = !apart || (ahead < 0 && ahead * ahead > contact * contact * fromTipSquared);

      float square = tip ? fromTipSquared : tangentSquared;
      float root = (float) Math.sqrt(square);
      float tangent = toX * fromTipY - toY * fromTipX > 0 ? root : -root;
      float normalX = tip ? fromTipX : -contact * toX - tangent * toY;
      float normalY = tip ? fromTipY : -contact * toY + tangent * toX;
      float length = tip ? root : distanceSquared;
      if (tip && fromTipSquared <= TINY) {
        int id = bodies[self * Body.WORDS + Body.ID];
        int otherId = bodies[other * Body.WORDS + Body.ID];
        // Nothing tells the two apart but their ids. Each id picks a point of a circle, so that a
        // whole pile of agents agrees on how to fan out.
        normalX = onCircle(id, true) - onCircle(otherId, true);
        normalY = onCircle(id, false) - onCircle(otherId, false);
        if (normalX == 0 && normalY == 0) {
          normalX = id < otherId ? 1 : -1;
        }
        length = (float) Math.sqrt(normalX * normalX + normalY * normalY);
      }
      float scale = 1 / length;
      normalX *= scale;
      normalY *= scale;
      float escape = tip ? contact * rate - root : -(normalX * closingX + normalY * closingY);
      int lead = priorities ? priority - Standing.priority(standings[other]) : 0;
      if (lead <= 0) {
        float share = lead == 0 ? 0.5f : 1;
        program.require(normalX, normalY, normalX * vx + normalY * vy + share * escape);
      }
    }
  }

  /** Returns a coordinate of the point of the unit circle that belongs to an id. */
  private static float onCircle(int id, boolean wantX) {
    int bits = scramble(id);
    float halfAngleTangent = (bits >> 8) * 0x1p-23f;
    float square = halfAngleTangent * halfAngleTangent;
    float x = (bits & 1) == 0 ? 1 - square : square - 1;
    return (wantX ? x : 2 * halfAngleTangent) / (1 + square);
  }

  static int scramble(int value) {
    int bits = (value ^ (value >>> 16)) * 0x9E3779B1;
    bits = (bits ^ (bits >>> 15)) * 0x85EBCA6B;
    return bits ^ (bits >>> 13);
  }
}
