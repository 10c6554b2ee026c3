package dev.manyplay.internal.network;

import static dev.manyplay.internal.network.Encoding.FEATURE_WORDS;

import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.SelfTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Turns rows of observations into rows of inputs on a device. One kernel serves every game. */
@Terminates
public final class FeatureKernels {
  /** The rows for which a lane computes one input. */
  public static final int LANE_ROWS = 8;

  // The sizes follow the entries, and are counted from the end of the table's buffer.
  private static final int INPUTS = 2;
  private static final int OBSERVATION_WORDS = 1;

  private FeatureKernels() {}

  /**
   * Returns the contents of the table's buffer, which must have exactly this length. They begin
   * with {@link FeatureTable#padded}, so {@link FeatureTable#value} reads them too.
   */
  public static int[] deviceTable(Encoding encoding) {
    return withSizes(FeatureTable.padded(encoding), encoding.observationWords());
  }

  private static int[] withSizes(int[] entries, int observationWords) {
    int[] table = Arrays.copyOf(entries, entries.length + INPUTS);
    table[table.length - INPUTS] = entries.length / FEATURE_WORDS;
    table[table.length - OBSERVATION_WORDS] = observationWords;
    return table;
  }

  /** Builds and tests the kernel, unless the device has it. */
  public static void prepare(Device device) {
    kernel(device);
  }

  /**
   * Appends one signed launch. It also encodes the rows up to the next multiple of {@link
   * #LANE_ROWS}, as far as both buffers have them.
   *
   * @param observations a buffer of ints, with a row for each observation
   * @param inputs a buffer of bytes, with rows padded to whole tiles
   */
  public static void encode(
      Device device,
      CommandList commands,
      Encoding encoding,
      int tableBuffer,
      int observations,
      int inputs,
      int rows) {
    int lanes = lanes(rows, NetworkShape.padded(encoding.inputs()));
    commands.launch(kernel(device), lanes, tableBuffer, observations, inputs);
  }

  private static int lanes(int rows, int inputs) {
    return Math.multiplyExact((rows + LANE_ROWS - 1) / LANE_ROWS, inputs);
  }

  private static int kernel(Device device) {
    return device.kernel(
        KernelCache.plain(FeatureKernels.class, "encodeRows", "", () -> new Object[0]),
        FeatureKernels::selfTest);
  }

  @Kernel
  static void encodeRows(
      int lane, @FaultFlag int[] control, int[] table, int[] observations, byte[] inputs) {
    LaunchProof.sign(lane, control);
    int width = table[table.length - INPUTS];
    int stride = table[table.length - OBSERVATION_WORDS];
    int group = lane / width;
    int input = lane - group * width;
    int entry = input * FEATURE_WORDS;
    int operation = table[entry + FeatureTable.OPERATION];
    int a = table[entry + FeatureTable.A];
    int b = table[entry + FeatureTable.B];
    int from = group * LANE_ROWS * stride + table[entry + FeatureTable.WORD];
    int to = group * LANE_ROWS * width + input;
    for (int row = 0; row < LANE_ROWS; row++) {
      if (from < observations.length && to < inputs.length) {
        inputs[to] = (byte) FeatureTable.apply(operation, a, b, observations[from]);
      }
      from += stride;
      to += width;
    }
  }

  /** Gives every operation a word of each sort: small, near 1 as a float and a double, and any. */
  private static SelfTest selfTest() {
    int stride = 4;
    int rows = 2 * LANE_ROWS + 3;
    int[] observations = new int[rows * stride];
    for (int at = 0; at < observations.length; at += stride) {
      int random = (int) RandomStream.mix(at + 1);
      observations[at] = random >> 28;
      observations[at + 1] = (random & 0x80FF_FFFF) | 0x3F00_0000;
      observations[at + 2] = (random & 0x801F_FFFF) | 0x3FE0_0000;
      observations[at + 3] = random;
    }
    return new SelfTest(
        "feature",
        lanes(rows, NetworkShape.TILE),
        new int[] {3, 0},
        withSizes(testedEntries(stride), stride),
        observations,
        new byte[rows * NetworkShape.TILE]);
  }

  /** Returns a tile of entries with every operation, for observations of so many words. */
  public static int[] testedEntries(int stride) {
    List<Input> entries = new ArrayList<>();
    for (int i = 0; i < NetworkShape.TILE; i++) {
      int operation = i / stride % (FeatureTable.SCALED_DOUBLE + 1);
      int b = operation == FeatureTable.SCALED_INT ? 9_000 * i : 3 + i % 5;
      entries.add(new Input(operation, i % stride, i % 3, b));
    }
    return Input.table(entries);
  }
}
