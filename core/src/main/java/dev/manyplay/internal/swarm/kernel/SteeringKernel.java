package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Atomics;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Standing;

/**
 * One step of optimal reciprocal collision avoidance, after van den Berg, Guy, Lin and Manocha,
 * "Reciprocal n-body collision avoidance". A lane reads the copy that {@link GridKernels} sorted,
 * and writes its own agent's motion.
 */
public final class SteeringKernel {
  public static final int MAX_NEIGHBOURS = Nearest.CAPACITY;

  /** An agent is at a wall that leaves it less than this part of its top speed. */
  private static final float AT_WALL = 1f / 64;

  private SteeringKernel() {}

  static int mostPlanes(boolean walled) {
    return MAX_NEIGHBOURS + (walled ? WallAvoidance.CAPACITY : 0);
  }

  /** A lane's lists. Without walls they are small enough for a GPU's fast memory. */
  public static final class Workspace {
    final boolean walled;

    /** Whether agents may have goals or priorities. If not, that code is left out. */
    final boolean ranked;

    final Nearest nearest = new Nearest();
    final WallAvoidance walls = new WallAvoidance();
    final WallSweep sweep = new WallSweep();
    final RightOfWay way = new RightOfWay();
    final VelocityProgram program;

    public Workspace(boolean walled, boolean ranked) {
      this.ranked = ranked;
      this.walled = walled;
      program = new VelocityProgram(mostPlanes(walled));
    }
  }

  /** Needs no fault flag, since a lane that faults is missing from the count of agents moved. */
  @Kernel
  public static void steer(
      int lane,
      Workspace work,
      int[] control,
      int[] starts,
      float[] points,
      int[] bodies,
      int[] standings,
      int[] walls,
      float[] motion) {
    LaunchProof.sign(lane, control);
    int self = control[Control.FIRST] + lane;
    if (isMoved(self, control, starts, bodies)) {
      constrain(self, work, control, starts, points, bodies, standings, walls);
      work.program.solve(work.way.wishX, work.way.wishY);
      move(self, work, control, points, bodies, walls, motion);
    }
  }

  /** Returns whether a place in grid order holds an agent that is no ghost. */
  static boolean isMoved(int self, int[] control, int[] starts, int[] bodies) {
    return self < starts[control[Control.BUCKETS]] && bodies[self * Body.WORDS + Body.SLOT] >= 0;
  }

  /** Leaves an agent's half-planes and its wish in the workspace. */
  static void constrain(
      int self,
      Workspace work,
      int[] control,
      int[] starts,
      float[] points,
      int[] bodies,
      int[] standings,
      int[] walls) {
    int body = self * Body.WORDS;
    VelocityProgram program = work.program;
    float topSpeed = real(bodies, body + Body.TOP_SPEED);
    program.reset(topSpeed);
    if (work.walled) {
      work.walls.constrain(self, work.nearest, program, control, points, bodies, walls);
    }
    Grid.findNeighbours(self, work.nearest, control, starts, points, bodies);
    RightOfWay way = work.way;
    way.wishX = real(bodies, body + Body.WISH_X);
    way.wishY = real(bodies, body + Body.WISH_Y);
    if (work.ranked && Standing.stage(standings[self]) != Standing.NO_GOAL) {
      boolean atWall = program.firm > 0 && program.offsets[0] > -AT_WALL * topSpeed;
      float wallX = atWall ? program.normalsX[0] : 0;
      float wallY = atWall ? program.normalsY[0] : 0;
      way.negotiate(self, work.nearest, wallX, wallY, points, bodies, standings);
    }
    boolean priorities = work.ranked && control[Control.PRIORITIES] != 0;
    AgentAvoidance.constrain(
        self, priorities, work.nearest, program, control, points, bodies, standings);
  }

  /** Moves an agent by the velocity that its program holds, as far as walls allow. */
  static void move(
      int self,
      Workspace work,
      int[] control,
      float[] points,
      int[] bodies,
      int[] walls,
      float[] motion) {
    int body = self * Body.WORDS;
    VelocityProgram program = work.program;
    // No input is known to overflow, but one NaN would spread through the whole crowd.
    boolean finite = Math.abs(program.vx) + Math.abs(program.vy) < Float.POSITIVE_INFINITY;
    float vx = finite ? program.vx : 0;
    float vy = finite ? program.vy : 0;
    float timeStep = real(control, Control.TIME_STEP);
    int at = bodies[body + Body.SLOT] * Motion.WORDS;
    float x = points[2 * self];
    float y = points[2 * self + 1];
    if (work.walled) {
      WallSweep sweep = work.sweep;
      float radius = real(bodies, body + Body.RADIUS);
      sweep.move(x, y, vx * timeStep, vy * timeStep, radius, control[Control.WALL_NODES], walls);
      x = sweep.endX;
      y = sweep.endY;
      vx *= sweep.taken;
      vy *= sweep.taken;
    } else {
      x += vx * timeStep;
      y += vy * timeStep;
    }
    motion[at + Motion.X] = x;
    motion[at + Motion.Y] = y;
    motion[at + Motion.VX] = vx;
    motion[at + Motion.VY] = vy;
    int stripe = (self >> 7) & (Control.STRIPES - 1);
    Atomics.add(control, Control.MOVED + stripe * Control.STRIPE_WORDS, 1);
  }
}
