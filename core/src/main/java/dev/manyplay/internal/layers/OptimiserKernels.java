package dev.manyplay.internal.layers;

import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;

/**
 * A step of AdamW. The floats are computed element by element, so no order of summing can change
 * them, and are kept clear of denormals.
 *
 * <p>The schedule has a few words for each update. The kernels count the updates themselves, so any
 * number of them fit one list of commands.
 */
@Terminates
public final class OptimiserKernels {
  // The control block.
  static final int UPDATE = LaunchProof.WORDS;
  static final int NEXT_UPDATE = UPDATE + 1;
  static final int BATCH = NEXT_UPDATE + 1;
  static final int WEIGHTS = BATCH + 1;
  static final int PARAMETERS = WEIGHTS + 1;
  static final int SLICES = PARAMETERS + 1;

  /** The part of the state that {@link #round} reads. */
  static final int PART = SLICES + 1;

  /** The words from here on are the caller's. */
  public static final int CONTROL_WORDS = PART + 1;

  // An update in the schedule.
  static final int FIRST_SAMPLE = 0;
  static final int SALT = 1;
  static final int STEP = 2;
  static final int DECAY = 3;
  static final int AVERAGING = 4;
  static final int UPDATE_WORDS = 5;

  // The parts of the state, each with a float for every parameter.
  static final int MASTER = 0;
  static final int AVERAGE = 1;
  private static final int MEAN = 2;
  private static final int VARIANCE = 3;
  static final int PARTS = 4;

  static final float BETA1 = 0.9f;
  static final float BETA2 = 0.99f;
  private static final float EPSILON = 1e-8f;
  private static final float TINY = 1e-20f;

  private OptimiserKernels() {}

  public static int firstSample(int[] control, int[] schedule) {
    return schedule[control[UPDATE] * UPDATE_WORDS + FIRST_SAMPLE];
  }

  public static int salt(int[] control, int[] schedule) {
    return schedule[control[UPDATE] * UPDATE_WORDS + SALT];
  }

  /** Called by every lane of the kernel that computes an update's loss. */
  public static void countUpdate(int lane, int[] control) {
    if (lane == 0) {
      control[NEXT_UPDATE] = control[UPDATE] + 1;
    }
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

  public static int quantise(float value, int one) {
    return (int) (value * (float) one + (value < 0 ? -0.5f : 0.5f));
  }

  private static float flush(float value) {
    return Math.abs(value) < TINY ? 0 : value;
  }
}
