package dev.manyplay.internal.layers;

/**
 * The sizes of a residual stack of dense layers. Layer 0 takes the inputs, layers 1 to {@code
 * depth} are residual, and the last gives the outputs.
 *
 * <p>All weights lie in one array, layer after layer, each as {@code [output][input]}. All biases
 * lie in another. Where both are numbered together, as parameters, the biases come last.
 */
public record NetworkShape(int inputs, int width, int depth, int outputs) {
  /** Every size but the depth, and the rows of a training batch, are multiples of this. */
  public static final int TILE = 64;

  public static final int MOST_INPUTS = 8192;
  public static final int MOST_WIDTH = 1024;
  public static final int MOST_DEPTH = 32;
  public static final int MOST_OUTPUTS = 8192;

  // What stands for 1 in each kind of number.
  public static final int ACTIVATION_ONE = 32;
  public static final int WEIGHT_ONE = 128;
  public static final int BIAS_ONE = ACTIVATION_ONE * WEIGHT_ONE;
  public static final int OUTPUT_ONE = 256;
  public static final int GRADIENT_ONE = 8192;

  // The largest magnitudes. Within them no sum overflows.
  public static final int MOST_BYTE = 127;
  public static final int MOST_BIAS = 1 << 20;
  public static final int MOST_GRADIENT = 16_383;

  public NetworkShape {
    check("inputs", inputs, MOST_INPUTS);
    check("width", width, MOST_WIDTH);
    check("outputs", outputs, MOST_OUTPUTS);
    if (depth < 0 || depth > MOST_DEPTH) {
      throw new IllegalArgumentException(
          "the depth must be from 0 to " + MOST_DEPTH + ", not " + depth);
    }
  }

  private static void check(String what, int size, int most) {
    if (size < TILE || size > most || size % TILE != 0) {
      throw new IllegalArgumentException(
          "the " + what + " must be a multiple of " + TILE + " up to " + most + ", not " + size);
    }
  }

  /** Rounds up to whole tiles. */
  public static int padded(int size) {
    return (size + TILE - 1) / TILE * TILE;
  }

  public int layers() {
    return depth + 2;
  }

  public int inputsOf(int layer) {
    return layer == 0 ? inputs : width;
  }

  public int outputsOf(int layer) {
    return layer == depth + 1 ? outputs : width;
  }

  public int weightsAt(int layer) {
    return layer == 0 ? 0 : (inputs + (layer - 1) * width) * width;
  }

  public int biasesAt(int layer) {
    return layer * width;
  }

  public int weightCount() {
    return weightsAt(depth + 1) + outputs * width;
  }

  public int biasCount() {
    return biasesAt(depth + 1) + outputs;
  }

  public int parameterCount() {
    return weightCount() + biasCount();
  }
}
