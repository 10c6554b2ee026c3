package dev.manyplay.internal.learn;

import static dev.manyplay.internal.layers.OptimiserKernels.quantise;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.layers.OptimiserKernels;
import dev.manyplay.internal.network.FeatureTable;
import dev.manyplay.internal.network.Outputs;

/**
 * The game's part of an update: it encodes a batch of samples, and turns outputs into gradients.
 */
@Terminates
final class LearnerKernels {
  // The control block, after the optimiser's words.
  static final int INPUTS = OptimiserKernels.CONTROL_WORDS;
  static final int OUTPUTS = INPUTS + 1;
  static final int SYMMETRIES = OUTPUTS + 1;
  static final int PLAYERS = SYMMETRIES + 1;
  static final int MOVES_AT = PLAYERS + 1;
  static final int SAMPLE_WORDS = MOVES_AT + 1;
  static final int CONTROL_WORDS = SAMPLE_WORDS + 1;

  // What a row of the batch has gathered in a cycle.
  static final int RECEIPT = 0;
  static final int POLICY_LOSS = 1;
  static final int VALUE_LOSS = 2;
  static final int LOSS_WORDS = 3;

  /** The rows that a lane of {@link #encode} fills in its column. */
  static final int ROWS_PER_LANE = 4;

  private LearnerKernels() {}

  private static int sample(int[] control, int[] schedule, int row) {
    return (OptimiserKernels.firstSample(control, schedule) + row) * control[SAMPLE_WORDS];
  }

  /** Returns where the maps of a row's symmetry begin: that of inputs, then that of outputs. */
  private static int symmetry(int[] control, int[] schedule, int row) {
    int draw = ((OptimiserKernels.salt(control, schedule) + row) * 0x9E37_79B9) >>> 16;
    return ((draw * control[SYMMETRIES]) >>> 16) * (control[INPUTS] + control[OUTPUTS]);
  }

  /** Fills a column of the inputs, or clears one of the output gradients, for a few rows. */
  @Kernel
  public static void encode(
      int lane,
      @FaultFlag int[] control,
      int[] schedule,
      int[] samples,
      int[] features,
      int[] symmetries,
      byte[] inputs,
      short[] gradients) {
    LaunchProof.sign(lane, control);
    int width = control[INPUTS];
    int columns = width + control[OUTPUTS];
    int group = lane / columns;
    int column = lane - group * columns;
    for (int i = 0; i < ROWS_PER_LANE; i++) {
      int row = group * ROWS_PER_LANE + i;
      if (column < width) {
        int source = symmetries[symmetry(control, schedule, row) + column];
        int observation = sample(control, schedule, row) + control[PLAYERS] + 1;
        inputs[row * width + column] =
            (byte) FeatureTable.value(features, source, samples, observation);
      } else {
        gradients[row * control[OUTPUTS] + column - width] = 0;
      }
    }
  }

  /** Writes one row's gradients of two cross-entropies: of the legal moves and of the values. */
  @Kernel
  public static void loss(
      int lane,
      int[] control,
      int[] schedule,
      int[] samples,
      int[] symmetries,
      short[] outputs,
      short[] gradients,
      int[] losses) {
    int sample = sample(control, schedule, lane);
    int map = symmetry(control, schedule, lane) + control[INPUTS];
    int row = lane * control[OUTPUTS];
    int players = control[PLAYERS];
    int values = row + samples[sample + players + 1] * players;
    float valueLoss = 0;
    for (int seat = 0; seat < players; seat++) {
      float error =
          Outputs.value(outputs[values + seat]) - (float) samples[sample + seat] * 0x1p-24f;
      gradients[values + seat] = (short) quantise(error, NetworkShape.GRADIENT_ONE);
      valueLoss += error * error;
    }

    int first = sample + control[MOVES_AT];
    int end = first + samples[sample + players];
    int largest = Short.MIN_VALUE;
    for (int at = first; at < end; at++) {
      largest = Math.max(largest, outputs[row + symmetries[map + (samples[at] >>> 16)]]);
    }
    float total = 0;
    for (int at = first; at < end; at++) {
      total += Outputs.likelihood(outputs[row + symmetries[map + (samples[at] >>> 16)]], largest);
    }
    float policyLoss = first < end ? ExactMath.log(total) : 0;
    for (int at = first; at < end; at++) {
      int output = row + symmetries[map + (samples[at] >>> 16)];
      float target = (float) (samples[at] & SampleLayout.SHARE_ONE) * (1f / SampleLayout.SHARE_ONE);
      float error = Outputs.likelihood(outputs[output], largest) / total - target;
      // Moves that the network does not know share an output.
      gradients[output] = (short) (gradients[output] + quantise(error, NetworkShape.GRADIENT_ONE));
      policyLoss += target * (float) (largest - outputs[output]) * (1f / NetworkShape.OUTPUT_ONE);
    }

    int gathered = lane * LOSS_WORDS;
    add(losses, gathered + POLICY_LOSS, policyLoss);
    add(losses, gathered + VALUE_LOSS, valueLoss / (float) players);
    OptimiserKernels.countUpdate(lane, control);
    LaunchProof.addReceipt(control, losses, gathered + RECEIPT);
  }

  private static void add(int[] floats, int at, float value) {
    floats[at] = Float.floatToIntBits(Float.intBitsToFloat(floats[at]) + value);
  }
}
