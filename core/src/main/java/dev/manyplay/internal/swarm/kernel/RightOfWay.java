package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.AgentAvoidance.TINY;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Standing;

/**
 * Gets agents with goals out of the standoffs in which ORCA leaves them. An agent that is held up
 * turns right, and one that holds up another of higher {@link Standing} steps out of its way. Only
 * the wish changes, so neither makes a step less safe.
 */
@Terminates
final class RightOfWay {
  /** An agent is held up below this part of the progress that it wishes for. */
  private static final float HELD_UP = 0.5f;

  /** Agents are in each other's way within this many times the sum of their radii. */
  private static final float CLOSE = 1.5f;

  /** The tangent of the sharpest right turn. */
  private static final float TURN = 2f;

  /** How far an agent that makes way goes aside for each unit that it goes back. */
  private static final float ASIDE = 1f;

  float wishX;
  float wishY;

  /** Changes the wish, if need be, of an agent that has a goal. */
  void negotiate(
      int self, Nearest neighbours, boolean atWall, float[] points, int[] bodies, int[] standings) {
    int body = self * Body.WORDS;
    int standing = standings[self];
    float radius = real(bodies, body + Body.RADIUS);
    float awayX = 0;
    float awayY = 0;
    boolean blocked = false;
    boolean queues = false;
    for (int i = 0; i < neighbours.size; i++) {
      int other = neighbours.record(i);
      int theirs = standings[other];
      float toX = points[2 * other] - points[2 * self];
      float toY = points[2 * other + 1] - points[2 * self + 1];
      float contact = radius + real(bodies, other * Body.WORDS + Body.RADIUS);
      float square = neighbours.distanceSquared(i);
      if (square < CLOSE * CLOSE * contact * contact && square > TINY) {
        // Those who share a goal would mill around it for ever, but a door can wedge them too.
        boolean companion = ((standing ^ theirs) & Standing.GOAL_MASK) == 0;
        boolean ahead = liesAhead(wishX, wishY, toX, toY, contact);
        queues |= ahead && companion;
        blocked |= ahead && Standing.priority(theirs) >= Standing.priority(standing);
        float theirX = real(bodies, other * Body.WORDS + Body.WISH_X);
        float theirY = real(bodies, other * Body.WORDS + Body.WISH_Y);
        if ((atWall || !companion)
            && outranks(other, self, bodies, standings)
            && liesAhead(theirX, theirY, -toX, -toY, contact)
            && progress(other, bodies) < HELD_UP) {
          float aside = theirY * toX - theirX * toY > 0 ? ASIDE : -ASIDE;
          awayX += (aside * toY - toX) / square * contact;
          awayY += (-aside * toX - toY) / square * contact;
        }
      }
    }
    float awaySquared = awayX * awayX + awayY * awayY;
    if (awaySquared > TINY) {
      float scale = real(bodies, body + Body.TOP_SPEED) / (float) Math.sqrt(awaySquared);
      wishX = awayX * scale;
      wishY = awayY * scale;
    } else if (blocked && !queues && Standing.stage(standing) != Standing.ARRIVED) {
      float lag = 1 - progress(self, bodies) / HELD_UP;
      float turn = TURN * (lag < 0 ? 0 : lag > 1 ? 1 : lag);
      float scale = 1 / (float) Math.sqrt(1 + turn * turn);
      float straightX = wishX;
      wishX = (straightX + turn * wishY) * scale;
      wishY = (wishY - turn * straightX) * scale;
    }
  }

  /** Returns whether an agent that followed its wish would touch one at an offset from it. */
  private static boolean liesAhead(float wishX, float wishY, float x, float y, float contact) {
    float beside = wishX * y - wishY * x;
    return wishX * x + wishY * y > TINY
        && Math.abs(beside) < contact * (float) Math.sqrt(wishX * wishX + wishY * wishY);
  }

  /** Returns the part of its wish that an agent's velocity fulfils. */
  private static float progress(int agent, int[] bodies) {
    int body = agent * Body.WORDS;
    float x = real(bodies, body + Body.WISH_X);
    float y = real(bodies, body + Body.WISH_Y);
    float square = x * x + y * y;
    float along = x * real(bodies, body + Body.VX) + y * real(bodies, body + Body.VY);
    return square > TINY ? along / square : 1;
  }

  private static boolean outranks(int agent, int other, int[] bodies, int[] standings) {
    int lead =
        (standings[agent] >> Standing.STAGE_SHIFT) - (standings[other] >> Standing.STAGE_SHIFT);
    return Standing.stage(standings[agent]) > Standing.ARRIVED
        && (lead > 0
            || (lead == 0
                && bodies[agent * Body.WORDS + Body.ID] < bodies[other * Body.WORDS + Body.ID]));
  }
}
