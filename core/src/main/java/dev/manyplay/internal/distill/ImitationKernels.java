package dev.manyplay.internal.distill;

import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.layers.OptimiserKernels;
import dev.manyplay.internal.swarm.kernel.Layout.Sample;
import dev.manyplay.internal.swarm.kernel.Observation;

/**
 * The student's part of an update: it draws a batch of samples, and turns outputs into gradients.
 */
@Terminates
final class ImitationKernels {
  // The control block, after the optimiser's words.
  static final int SAMPLES = OptimiserKernels.CONTROL_WORDS;
  static final int CONTROL_WORDS = SAMPLES + 1;

  /** The loss is the distance from the target, rounded off within this part of the top speed. */
  private static final float ROUNDING = 0.01f;

  // An exact copy would jam as often as the teacher. So the target exaggerates the teacher's change
  // of velocity and its step aside, by these parts where it corrects the wish by a whole top speed.
  private static final float LEAD = 1.25f;
  private static final float SIDESTEP = 0.25f;

  /** Leaves room for the gradients to grow on their way back. */
  private static final int SLOPE = NetworkShape.GRADIENT_ONE / 4;

  private ImitationKernels() {}

  private static int sample(int[] control, int[] schedule, int row) {
    int bits = (OptimiserKernels.salt(control, schedule) + row) * 0x9E37_79B9;
    bits = (bits ^ (bits >>> 15)) * 0x85EB_CA6B;
    return (int) (((bits & 0xFFFF_FFFFL) * control[SAMPLES]) >>> 32) * Sample.TRAINING_WORDS;
  }

  /** A lane is four inputs of a row. */
  @Kernel
  public static void draw(
      int lane, @FaultFlag int[] control, int[] schedule, int[] samples, byte[] inputs) {
    LaunchProof.sign(lane, control);
    int word = samples[sample(control, schedule, lane / Sample.LABEL_X) + lane % Sample.LABEL_X];
    for (int i = 0; i < Integer.BYTES; i++) {
      inputs[lane * Integer.BYTES + i] = (byte) (word >> (8 * i));
    }
  }

  /** A lane is a row. The gradients of the padding stay 0. */
  @Kernel
  public static void loss(
      int lane,
      @FaultFlag int[] control,
      int[] schedule,
      int[] samples,
      byte[] inputs,
      short[] outputs,
      short[] gradients) {
    LaunchProof.sign(lane, control);
    int sample = sample(control, schedule, lane);
    float labelX = real(samples, sample + Sample.LABEL_X);
    float labelY = real(samples, sample + Sample.LABEL_Y);
    float hindrance = (float) Math.sqrt(labelX * labelX + labelY * labelY);
    float changeX = labelX - Observation.inertia(0, lane, inputs);
    float changeY = labelY - Observation.inertia(1, lane, inputs);
    float targetX = labelX + hindrance * LEAD * changeX;
    float targetY = labelY + hindrance * (LEAD * changeY + SIDESTEP * labelY);
    float x = Observation.correction(0, lane, inputs, outputs) - targetX;
    float y = Observation.correction(1, lane, inputs, outputs) - targetY;
    float scale = 1 / (float) Math.sqrt(x * x + y * y + ROUNDING * ROUNDING);
    int row = lane * Observation.ROW_OUTPUTS;
    for (int group = 0; group < Observation.GROUPS; group++) {
      int vector = lane * Observation.INPUTS + group * Observation.GROUP_BYTES;
      float slope = (x * inputs[vector] + y * inputs[vector + 1]) * scale * (1f / Observation.UNIT);
      gradients[row + group] = (short) OptimiserKernels.quantise(slope, SLOPE);
    }
    gradients[row + Observation.GROUPS] = (short) OptimiserKernels.quantise(x * scale, SLOPE);
    gradients[row + Observation.GROUPS + 1] = (short) OptimiserKernels.quantise(y * scale, SLOPE);
    OptimiserKernels.countUpdate(lane, control);
  }
}
