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

  /** A lane's lists. Without walls they are small enough for a GPU's fast memory. */
  public static final class Workspace {
    final boolean walled;
    final Nearest nearest = new Nearest();
    final WallAvoidance walls = new WallAvoidance();
    final WallSweep sweep = new WallSweep();
    final RightOfWay way = new RightOfWay();
    final VelocityProgram program;

    public Workspace(boolean walled) {
      this.walled = walled;
      program = new VelocityProgram(MAX_NEIGHBOURS + (walled ? WallAvoidance.CAPACITY : 0));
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
    if (self >= starts[control[Control.BUCKETS]]) {
      return;
    }
    int body = self * Body.WORDS;
    int slot = bodies[body + Body.SLOT];
    if (slot < 0) {
      return;
    }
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
    if (Standing.stage(standings[self]) != Standing.NO_GOAL) {
      boolean atWall = program.firm > 0 && program.offsets[0] > -AT_WALL * topSpeed;
      float wallX = atWall ? program.normalsX[0] : 0;
      float wallY = atWall ? program.normalsY[0] : 0;
      way.negotiate(self, work.nearest, wallX, wallY, points, bodies, standings);
    }
    AgentAvoidance.constrain(self, work.nearest, program, control, points, bodies, standings);
    program.solve(way.wishX, way.wishY);

    // No input is known to overflow, but one NaN would spread through the whole crowd.
    boolean finite = Math.abs(program.vx) + Math.abs(program.vy) < Float.POSITIVE_INFINITY;
    float vx = finite ? program.vx : 0;
    float vy = finite ? program.vy : 0;
    float timeStep = real(control, Control.TIME_STEP);
    int at = slot * Motion.WORDS;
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
