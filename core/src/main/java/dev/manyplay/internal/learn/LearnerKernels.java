package dev.manyplay.internal.learn;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.FeatureTable;
import dev.manyplay.internal.network.Outputs;

/**
 * All of an update but the layers: it encodes a batch of samples, turns the outputs into gradients,
 * and takes a step of AdamW. The floats are computed element by element, so no order of summing can
 * change them, and are kept clear of denormals.
 *
 * <p>The schedule has a few words for each update of a cycle. The kernels count the updates
 * themselves, so any number of them fit one list of commands.
 */
@Terminates
final class LearnerKernels {
  // The control block.
  static final int UPDATE = LaunchProof.WORDS;
  static final int NEXT_UPDATE = UPDATE + 1;
  static final int BATCH = NEXT_UPDATE + 1;
  static final int INPUTS = BATCH + 1;
  static final int OUTPUTS = INPUTS + 1;
  static final int WEIGHTS = OUTPUTS + 1;
  static final int PARAMETERS = WEIGHTS + 1;
  static final int SLICES = PARAMETERS + 1;
  static final int SYMMETRIES = SLICES + 1;
  static final int PLAYERS = SYMMETRIES + 1;
  static final int MOVES_AT = PLAYERS + 1;
  static final int SAMPLE_WORDS = MOVES_AT + 1;

  /** The part of the optimiser that {@link #round} reads. */
  static final int PART = SAMPLE_WORDS + 1;

  static final int CONTROL_WORDS = PART + 1;

  // An update in the schedule.
  static final int FIRST_SAMPLE = 0;
  static final int SALT = 1;
  static final int STEP = 2;
  static final int DECAY = 3;
  static final int AVERAGING = 4;
  static final int UPDATE_WORDS = 5;

  // The parts of the optimiser, each with a float for every parameter.
  static final int MASTER = 0;
  static final int AVERAGE = 1;
  private static final int MEAN = 2;
  private static final int VARIANCE = 3;
  static final int PARTS = 4;

  // What a row of the batch has gathered in a cycle.
  static final int RECEIPT = 0;
  static final int POLICY_LOSS = 1;
  static final int VALUE_LOSS = 2;
  static final int LOSS_WORDS = 3;

  /** The rows that a lane of {@link #encode} fills in its column. */
  static final int ROWS_PER_LANE = 4;

  static final float BETA1 = 0.9f;
  static final float BETA2 = 0.99f;
  private static final float EPSILON = 1e-8f;
  private static final float TINY = 1e-20f;

  private LearnerKernels() {}

  private static int sample(int[] control, int[] schedule, int row) {
    return (schedule[control[UPDATE] * UPDATE_WORDS + FIRST_SAMPLE] + row) * control[SAMPLE_WORDS];
  }

  /** Returns where the maps of a row's symmetry begin: that of inputs, then that of outputs. */
  private static int symmetry(int[] control, int[] schedule, int row) {
    int draw = ((schedule[control[UPDATE] * UPDATE_WORDS + SALT] + row) * 0x9E37_79B9) >>> 16;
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
    if (lane == 0) {
      control[NEXT_UPDATE] = control[UPDATE] + 1;
    }
    LaunchProof.addReceipt(control, losses, gathered + RECEIPT);
  }

  private static void add(int[] floats, int at, float value) {
    floats[at] = Float.floatToIntBits(Float.intBitsToFloat(floats[at]) + value);
  }

  /** Moves one parameter, and rounds it for the next update. */
  @Kernel
  public static void step(
      int lane,
      @FaultFlag int[] control,
      int[] schedule,
      int[] gradients,
      float[] optimiser,
      byte[] weights,
      int[] biases) {
    LaunchProof.sign(lane, control);
    int count = control[PARAMETERS];
    long sum = 0;
    for (int slice = 0; slice < control[SLICES]; slice++) {
      sum += gradients[slice * count + lane];
    }
    boolean isWeight = lane < control[WEIGHTS];
    float unit = 1f / NetworkShape.GRADIENT_ONE / (isWeight ? NetworkShape.ACTIVATION_ONE : 1);
    float gradient = (float) sum * unit / (float) control[BATCH];
    float mean = flush(BETA1 * optimiser[MEAN * count + lane] + (1 - BETA1) * gradient);
    float variance =
        flush(BETA2 * optimiser[VARIANCE * count + lane] + (1 - BETA2) * gradient * gradient);
    int update = (control[NEXT_UPDATE] - 1) * UPDATE_WORDS;
    float moved =
        optimiser[MASTER * count + lane] * Float.intBitsToFloat(schedule[update + DECAY])
            - Float.intBitsToFloat(schedule[update + STEP])
                * mean
                / ((float) Math.sqrt(variance) + EPSILON);
    float most =
        isWeight
            ? (float) NetworkShape.MOST_BYTE / NetworkShape.WEIGHT_ONE
            : (float) NetworkShape.MOST_BIAS / NetworkShape.BIAS_ONE;
    float master = flush(moved > most ? most : moved < -most ? -most : moved);
    float average = optimiser[AVERAGE * count + lane];
    optimiser[MASTER * count + lane] = master;
    optimiser[AVERAGE * count + lane] =
        flush(average + Float.intBitsToFloat(schedule[update + AVERAGING]) * (master - average));
    optimiser[MEAN * count + lane] = mean;
    optimiser[VARIANCE * count + lane] = variance;
    store(lane, control, master, weights, biases);
    if (lane == 0) {
      control[UPDATE] = control[NEXT_UPDATE];
    }
  }

  /** Rounds one parameter of the master weights or of their average. */
  @Kernel
  public static void round(
      int lane, @FaultFlag int[] control, float[] optimiser, byte[] weights, int[] biases) {
    LaunchProof.sign(lane, control);
    store(lane, control, optimiser[control[PART] * control[PARAMETERS] + lane], weights, biases);
  }

  static void store(int parameter, int[] control, float value, byte[] weights, int[] biases) {
    if (parameter < control[WEIGHTS]) {
      weights[parameter] = (byte) quantise(value, NetworkShape.WEIGHT_ONE);
    } else {
      biases[parameter - control[WEIGHTS]] = quantise(value, NetworkShape.BIAS_ONE);
    }
  }

  private static int quantise(float value, int one) {
    return (int) (value * (float) one + (value < 0 ? -0.5f : 0.5f));
  }

  private static float flush(float value) {
    return Math.abs(value) < TINY ? 0 : value;
  }
}
