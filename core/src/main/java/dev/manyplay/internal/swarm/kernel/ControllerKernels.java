package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Atomics;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Pending;
import dev.manyplay.internal.swarm.kernel.Layout.Sample;

/**
 * A step in which a network chooses the velocity: {@link #observe}, the layers, and {@link #act}. A
 * lane is a row of the network, for the place in grid order that is so far after the first.
 */
@Terminates
public final class ControllerKernels {
  // The passes of label().
  private static final int TEACHER = 0;
  private static final int SHIELDED = 1;
  private static final int ALONE = 2;

  private final SteeringKernel.Workspace steering;
  private final Observation observation = new Observation();

  public ControllerKernels(boolean walled) {
    steering = new SteeringKernel.Workspace(walled, true);
  }

  /**
   * A lane that faults leaves no receipt, so its agent is missing from the count of those moved.
   */
  @Kernel
  public static void observe(
      int lane,
      ControllerKernels work,
      int[] control,
      int[] starts,
      float[] points,
      int[] bodies,
      int[] standings,
      int[] walls,
      int[] pending,
      byte[] inputs) {
    LaunchProof.sign(lane, control);
    int self = control[Control.FIRST] + lane;
    if (!SteeringKernel.isMoved(self, control, starts, bodies)) {
      return;
    }
    SteeringKernel.constrain(
        self, work.steering, control, starts, points, bodies, standings, walls);
    VelocityProgram program = work.steering.program;
    RightOfWay way = work.steering.way;
    int body = self * Body.WORDS;
    work.observation.face(way.wishX, way.wishY, real(bodies, body + Body.TOP_SPEED));
    work.observation.write(
        program,
        real(bodies, body + Body.VX),
        real(bodies, body + Body.VY),
        work.steering.nearest.vacate(),
        lane,
        inputs);
    int rows = control[Control.ROWS];
    pending[Pending.PLANE_COUNT * rows + lane] = program.size;
    pending[Pending.FIRM_COUNT * rows + lane] = program.firm;
    putReal(pending, Pending.WISH_X * rows + lane, way.wishX);
    putReal(pending, Pending.WISH_Y * rows + lane, way.wishY);
    putReal(pending, Pending.HANDEDNESS * rows + lane, work.observation.handedness);
    for (int plane = 0; plane < program.size; plane++) {
      int at = (Pending.PLANES + plane * Pending.PLANE_WORDS) * rows + lane;
      putReal(pending, at, program.normalsX[plane]);
      putReal(pending, at + rows, program.normalsY[plane]);
      putReal(pending, at + 2 * rows, program.offsets[plane]);
    }
    pending[Pending.RECEIPT * rows + lane] = control[LaunchProof.NONCE];
  }

  /** Moves by the allowed velocity that is nearest to the proposal. Walls hold in any case. */
  @Kernel
  public static void act(
      int lane,
      ControllerKernels work,
      int[] control,
      int[] starts,
      float[] points,
      int[] bodies,
      int[] walls,
      int[] pending,
      byte[] inputs,
      short[] outputs,
      float[] motion) {
    LaunchProof.sign(lane, control);
    int self = control[Control.FIRST] + lane;
    if (work.resume(lane, control[Control.SHIELDED] != 0, control, starts, bodies, pending)) {
      pending[Pending.RECEIPT * control[Control.ROWS] + lane] = 0;
      work.observation.propose(lane, inputs, outputs);
      work.steering.program.solve(work.observation.proposalX, work.observation.proposalY);
      SteeringKernel.move(self, work.steering, control, points, bodies, walls, motion);
    }
  }

  /** Writes an observed agent's {@link Sample} at its slot, and moves nothing. */
  @Kernel
  public static void label(
      int lane,
      ControllerKernels work,
      int[] control,
      int[] starts,
      float[] points,
      int[] bodies,
      int[] pending,
      byte[] inputs,
      short[] outputs,
      int[] samples) {
    LaunchProof.sign(lane, control);
    int self = control[Control.FIRST] + lane;
    if (!work.resume(lane, true, control, starts, bodies, pending)) {
      return;
    }
    int at = bodies[self * Body.WORDS + Body.SLOT] * Sample.WORDS;
    for (int word = 0; word < Sample.LABEL_X; word++) {
      int packed = 0;
      for (int i = 0; i < Integer.BYTES; i++) {
        packed |= (inputs[lane * Observation.INPUTS + word * Integer.BYTES + i] & 255) << (8 * i);
      }
      samples[at + Sample.INPUTS + word] = packed;
    }
    putReal(samples, at + Sample.X, points[2 * self]);
    putReal(samples, at + Sample.Y, points[2 * self + 1]);
    Observation seen = work.observation;
    seen.propose(lane, inputs, outputs);
    VelocityProgram program = work.steering.program;
    float teacherX = 0;
    float teacherY = 0;
    // One loop, so that devices get one copy of the velocity program.
    for (int pass = TEACHER; pass <= ALONE; pass++) {
      program.size = pass == ALONE ? 0 : program.size;
      program.firm = pass == ALONE ? 0 : program.firm;
      RightOfWay way = work.steering.way;
      program.solve(
          pass == TEACHER ? way.wishX : seen.proposalX,
          pass == TEACHER ? way.wishY : seen.proposalY);
      float dx = (program.vx - (pass == TEACHER ? seen.wishX : teacherX)) * seen.scale;
      float dy = (program.vy - (pass == TEACHER ? seen.wishY : teacherY)) * seen.scale;
      if (pass == TEACHER) {
        teacherX = program.vx;
        teacherY = program.vy;
        putReal(samples, at + Sample.LABEL_X, seen.along(dx, dy));
        putReal(samples, at + Sample.LABEL_Y, seen.across(dx, dy));
      } else {
        int error = pass == SHIELDED ? Sample.SHIELDED_ERROR : Sample.ERROR;
        putReal(samples, at + error, (float) Math.sqrt(dx * dx + dy * dy));
      }
    }
    Atomics.add(control, Control.LABELLED, 1);
  }

  /** Takes up what {@link #observe} left for a lane, or returns false if it left nothing. */
  private boolean resume(
      int lane, boolean withPlanes, int[] control, int[] starts, int[] bodies, int[] pending) {
    int self = control[Control.FIRST] + lane;
    int rows = control[Control.ROWS];
    if (!SteeringKernel.isMoved(self, control, starts, bodies)
        || pending[Pending.RECEIPT * rows + lane] != control[LaunchProof.NONCE]) {
      return false;
    }
    float topSpeed = real(bodies, self * Body.WORDS + Body.TOP_SPEED);
    steering.way.wishX = real(pending, Pending.WISH_X * rows + lane);
    steering.way.wishY = real(pending, Pending.WISH_Y * rows + lane);
    observation.face(steering.way.wishX, steering.way.wishY, topSpeed);
    observation.handedness = real(pending, Pending.HANDEDNESS * rows + lane);
    steering.program.reset(topSpeed);
    int planes = withPlanes ? pending[Pending.PLANE_COUNT * rows + lane] : 0;
    for (int plane = 0; plane < planes; plane++) {
      int at = (Pending.PLANES + plane * Pending.PLANE_WORDS) * rows + lane;
      steering.program.require(
          real(pending, at), real(pending, at + rows), real(pending, at + 2 * rows));
    }
    steering.program.firm = withPlanes ? pending[Pending.FIRM_COUNT * rows + lane] : 0;
    return true;
  }
}
