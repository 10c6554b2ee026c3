package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.AgentAvoidance.TINY;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Standing;

/**
 * Gets agents with goals out of the standoffs in which ORCA leaves them. An agent that is held up
 * turns right, or else away from a wall, and one that holds up another of higher {@link Standing}
 * steps out of its way. Only the wish changes, so neither makes a step less safe.
 */
@Terminates
final class RightOfWay {
  /** An agent is held up below this part of the progress that it wishes for. */
  private static final float HELD_UP = 0.5f;

  /** Agents are in each other's way within this many times the sum of their radii. */
  private static final float CLOSE = 1.5f;

  /** The tangent of the sharpest right turn. */
  private static final float TURN = 2f;

  /** An agent gives way below this progress. */
  private static final float RETREATING = -0.05f;

  /** Agents touch within this many times the sum of their radii. */
  private static final float TOUCHING = 1.1f;

  float wishX;
  float wishY;

  /** Changes the wish of an agent with a goal. Takes the normal of a wall that it is at, or 0. */
  void negotiate(
      int self,
      Nearest neighbours,
      float wallX,
      float wallY,
      float[] points,
      int[] bodies,
      int[] standings) {
    int body = self * Body.WORDS;
    int standing = standings[self];
    float radius = real(bodies, body + Body.RADIUS);
    boolean atWall = wallX != 0 || wallY != 0;
    float progress = progress(self, bodies);
    boolean arrived = Standing.stage(standing) == Standing.ARRIVED;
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
        float theirProgress = progress(other, bodies);
        boolean inTheWay = liesAhead(theirX, theirY, -toX, -toY, contact);
        // One that touches an agent at its goal may be trying to make way for a third.
        boolean crowds = arrived && square < TOUCHING * TOUCHING * contact * contact;
        boolean loses = theirProgress < HELD_UP && outranks(other, self, bodies, standings);
        // Ranks change as agents move, so one that has begun to give way goes on with it.
        boolean yields =
            (progress < RETREATING) == (theirProgress < RETREATING) ? loses : progress < RETREATING;
        if ((atWall || !companion)
            && Standing.stage(theirs) > Standing.ARRIVED
            && Standing.priority(theirs) >= Standing.priority(standing)
            && ((inTheWay && yields) || (crowds && loses))) {
          float aside = theirY * toX - theirX * toY > 0 ? 1 : -1;
          aside = aside * (toY * wallX - toX * wallY) < 0 ? -aside : aside;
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
    } else if (blocked && !queues && !arrived) {
      float lag = 1 - progress / HELD_UP;
      float turn = TURN * (lag < 0 ? 0 : lag > 1 ? 1 : lag);
      turn = wishY * wallX - wishX * wallY < 0 ? -turn : turn;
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
    return (lead > 0
        || (lead == 0
            && bodies[agent * Body.WORDS + Body.ID] < bodies[other * Body.WORDS + Body.ID]));
  }
}
