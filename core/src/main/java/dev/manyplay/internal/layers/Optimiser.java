package dev.manyplay.internal.layers;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.SelfTest;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;

/**
 * A network that learns by AdamW, in one device's memory. Its state is the master weights, their
 * running average and their moments. Used on that device's thread.
 */
public final class Optimiser {
  private static final int TESTED_PARAMETERS = 96;
  private static final int TESTED_WEIGHTS = 64;

  /** The network as the layers take it. */
  public final int weights;

  public final int biases;

  private final Device device;
  private final NetworkShape shape;
  private final int state;

  /**
   * One update of a schedule.
   *
   * @param number counts from 1
   * @param firstSample for the caller's kernels, like the salt
   * @param averaging the part by which the average moves towards the master weights
   */
  public record Update(
      long number, int firstSample, int salt, double rate, double weightDecay, double averaging) {
    public static final int WORDS = OptimiserKernels.UPDATE_WORDS;

    public void writeTo(int[] schedule, int index) {
      double unbiased =
          Math.sqrt(1 - StrictMath.pow(OptimiserKernels.BETA2, (double) number))
              / (1 - StrictMath.pow(OptimiserKernels.BETA1, (double) number));
      int at = index * WORDS;
      schedule[at + OptimiserKernels.FIRST_SAMPLE] = firstSample;
      schedule[at + OptimiserKernels.SALT] = salt;
      schedule[at + OptimiserKernels.STEP] = Float.floatToIntBits((float) (rate * unbiased));
      schedule[at + OptimiserKernels.DECAY] =
          Float.floatToIntBits((float) (1 - rate * weightDecay));
      schedule[at + OptimiserKernels.AVERAGING] = Float.floatToIntBits((float) averaging);
    }
  }

  /** Builds the kernels, and sends the state. */
  public Optimiser(Device device, NetworkShape shape, float[] restored) {
    this.device = device;
    this.shape = shape;
    kernel("step");
    kernel("round");
    state = device.upload(restored);
    weights = device.allocate(Kind.BYTE, shape.weightCount());
    biases = device.allocate(Kind.INT, shape.biasCount());
  }

  /** Returns the state of a new network: He's weights, times a gain for each layer. */
  public static float[] initialState(NetworkShape shape, long seed, IntToDoubleFunction gains) {
    int count = shape.parameterCount();
    float[] floats = new float[OptimiserKernels.PARTS * count];
    RandomStream random = new RandomStream();
    random.family(seed, -1);
    random.start(0);
    for (int layer = 0; layer < shape.layers(); layer++) {
      float reach =
          (float) gains.applyAsDouble(layer) * (float) Math.sqrt(6.0 / shape.inputsOf(layer));
      for (int i = 0; i < shape.inputsOf(layer) * shape.outputsOf(layer); i++) {
        floats[shape.weightsAt(layer) + i] = reach * (2 * random.nextFloat() - 1);
      }
    }
    System.arraycopy(floats, 0, floats, OptimiserKernels.AVERAGE * count, count);
    return floats;
  }

  /** Rounds a state's average on the host. */
  public static void roundAverage(float[] state, byte[] weights, int[] biases) {
    int count = weights.length + biases.length;
    int[] control = new int[OptimiserKernels.CONTROL_WORDS];
    control[OptimiserKernels.WEIGHTS] = weights.length;
    for (int i = 0; i < count; i++) {
      OptimiserKernels.store(
          i, control, state[OptimiserKernels.AVERAGE * count + i], weights, biases);
    }
  }

  /**
   * Writes its words of the control block, for a run that begins with an update of the schedule.
   */
  public void describe(int[] control, DenseLayers layers, int batch, int firstUpdate) {
    control[OptimiserKernels.UPDATE] = firstUpdate;
    control[OptimiserKernels.BATCH] = batch;
    control[OptimiserKernels.WEIGHTS] = shape.weightCount();
    control[OptimiserKernels.PARAMETERS] = shape.parameterCount();
    control[OptimiserKernels.SLICES] = layers.slices();
  }

  /** Adds a launch that rounds the master weights or their average. A run may have only one. */
  public void round(CommandList commands, int[] control, boolean average) {
    control[OptimiserKernels.PART] = average ? OptimiserKernels.AVERAGE : OptimiserKernels.MASTER;
    commands.launch(kernel("round"), shape.parameterCount(), state, weights, biases);
  }

  /**
   * Returns what adds the end of an update, once its output gradients are written. For one turn.
   */
  public Runnable descent(CommandList commands, DenseLayers layers, int schedule) {
    int step = kernel("step");
    return () -> {
      layers.backward(commands, weights);
      commands.launch(
          step, shape.parameterCount(), schedule, layers.gradients(), state, weights, biases);
    };
  }

  public float[] readState() {
    float[] floats = new float[OptimiserKernels.PARTS * shape.parameterCount()];
    device.execute(List.of(new Command.Read(state, 0, floats, 0, floats.length)));
    return floats;
  }

  private int kernel(String method) {
    return device.kernel(
        KernelCache.plain(OptimiserKernels.class, method, "", () -> new Object[0]),
        () -> selfTest(method));
  }

  private static SelfTest selfTest(String method) {
    Random random = new Random(1);
    int[] control = new int[OptimiserKernels.CONTROL_WORDS];
    control[LaunchProof.NONCE] = 3;
    control[OptimiserKernels.NEXT_UPDATE] = 1;
    control[OptimiserKernels.BATCH] = 8;
    control[OptimiserKernels.WEIGHTS] = TESTED_WEIGHTS;
    control[OptimiserKernels.PARAMETERS] = TESTED_PARAMETERS;
    control[OptimiserKernels.SLICES] = 2;
    int[] schedule = new int[Update.WORDS];
    new Update(1000, 0, 0, 0.01, 0.1, 0.1).writeTo(schedule, 0);
    float[] state = new float[OptimiserKernels.PARTS * TESTED_PARAMETERS];
    for (int i = 0; i < state.length; i++) {
      state[i] = i < 3 * TESTED_PARAMETERS ? random.nextFloat() - 0.5f : random.nextFloat();
    }
    byte[] weights = new byte[TESTED_WEIGHTS];
    int[] biases = new int[TESTED_PARAMETERS - TESTED_WEIGHTS];
    int[] gradients = random.ints(2 * TESTED_PARAMETERS).map(sum -> sum >> (sum & 31)).toArray();
    return method.equals("round")
        ? new SelfTest("rounding", TESTED_PARAMETERS, control, state, weights, biases)
        : new SelfTest(
            "optimiser", TESTED_PARAMETERS, control, schedule, gradients, state, weights, biases);
  }
}
