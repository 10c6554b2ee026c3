package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Atomics;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Standing;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;

/**
 * A counting sort of agents by {@link Grid} bucket: {@link #count}, a prefix sum, {@link #place}
 * and {@link #gather}. The order within a bucket is left to chance, and {@link Nearest} hides it.
 */
public final class GridKernels {
  /** The most by which an agent bears right of its goal, in radians. */
  private static final float VEER = 1f / 64;

  private GridKernels() {}

  /** Agents in perfect symmetry would wait for each other for ever. */
  static float veer(int id) {
    return ((AgentAvoidance.scramble(id) & 255) + 257) * (VEER / 512);
  }

  /** A lane is a slot. Agents that the device does not see become absent. */
  @Kernel
  public static void count(int lane, @FaultFlag int[] control, float[] motion, int[] counts) {
    LaunchProof.sign(lane, control);
    int at = lane * Motion.WORDS;
    float x = motion[at + Motion.X];
    if (x == Motion.ABSENT) {
      return;
    }
    float y = motion[at + Motion.Y];
    float along = control[Control.AXIS] == Motion.X ? x : y;
    if (along >= real(control, Control.SEEN_FROM) && along <= real(control, Control.SEEN_TO)) {
      Atomics.add(counts, Grid.bucketAt(control, x, y), 1);
    } else {
      motion[at + Motion.X] = Motion.ABSENT;
    }
  }

  /** A lane is a slot. Counting down leaves every count at zero for the next step. */
  @Kernel
  public static void place(
      int lane, @FaultFlag int[] control, float[] motion, int[] counts, int[] starts, int[] order) {
    LaunchProof.sign(lane, control);
    float x = motion[lane * Motion.WORDS + Motion.X];
    if (x != Motion.ABSENT) {
      int bucket = Grid.bucketAt(control, x, motion[lane * Motion.WORDS + Motion.Y]);
      order[starts[bucket] + Atomics.add(counts, bucket, -1) - 1] = lane;
    }
  }

  /** A lane is a place in grid order. Ghosts become absent, since their copy is about to age. */
  @Kernel
  public static void gather(
      int lane,
      @FaultFlag int[] control,
      int[] starts,
      int[] order,
      float[] motion,
      int[] traits,
      float[] points,
      int[] bodies,
      int[] standings) {
    LaunchProof.sign(lane, control);
    if (lane >= starts[control[Control.BUCKETS]]) {
      return;
    }
    int slot = order[lane];
    int at = slot * Motion.WORDS;
    float x = motion[at + Motion.X];
    float y = motion[at + Motion.Y];
    float vx = motion[at + Motion.VX];
    float vy = motion[at + Motion.VY];
    int trait = slot * Traits.WORDS;
    int id = traits[trait + Traits.ID];
    int radius = traits[trait + Traits.RADIUS];
    float topSpeed = real(traits, trait + Traits.TOP_SPEED);
    float wishX = real(traits, trait + Traits.AIM_X);
    float wishY = real(traits, trait + Traits.AIM_Y);
    int flags = traits[trait + Traits.FLAGS];
    int standing = flags & ~Traits.HAS_GOAL;
    if ((flags & Traits.HAS_GOAL) != 0) {
      float toX = wishX - x;
      float toY = wishY - y;
      float distance = (float) Math.sqrt(toX * toX + toY * toY);
      int stage = distance <= Float.intBitsToFloat(radius) ? Standing.ARRIVED : Standing.UNDER_WAY;
      standing |= stage << Standing.STAGE_SHIFT;
      int goal =
          AgentAvoidance.scramble(traits[trait + Traits.AIM_X]) + traits[trait + Traits.AIM_Y];
      standing |= AgentAvoidance.scramble(goal) & Standing.GOAL_MASK;
      boolean lands = distance <= topSpeed * real(control, Control.TIME_STEP);
      float rate = lands ? real(control, Control.STEP_RATE) : topSpeed / distance;
      float veer = lands ? 0 : veer(id);
      wishX = (toX + veer * toY) * rate;
      wishY = (toY - veer * toX) * rate;
    }
    float along = control[Control.AXIS] == Motion.X ? x : y;
    boolean own = along >= real(control, Control.OWN_FROM) && along < real(control, Control.OWN_TO);
    if (!own) {
      motion[at + Motion.X] = Motion.ABSENT;
    }
    points[2 * lane] = x;
    points[2 * lane + 1] = y;
    int body = lane * Body.WORDS;
    bodies[body + Body.ID] = id;
    putReal(bodies, body + Body.VX, vx);
    putReal(bodies, body + Body.VY, vy);
    bodies[body + Body.RADIUS] = radius;
    putReal(bodies, body + Body.TOP_SPEED, topSpeed);
    putReal(bodies, body + Body.WISH_X, wishX);
    putReal(bodies, body + Body.WISH_Y, wishY);
    bodies[body + Body.SLOT] = own ? slot : -1;
    if (control[Control.STANDINGS] != 0) {
      standings[lane] = standing;
    }
  }
}
