package dev.manyplay.internal.layers;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import java.util.ArrayList;
import java.util.List;

/**
 * A batch of rows on its way through a network, in the buffers of one device. It is used on that
 * device's thread. Weights and biases are the caller's buffers, laid out as {@link NetworkShape}
 * says. Buffers hold whole tiles of rows, and rows that are not in use may hold anything.
 */
public final class DenseLayers {
  public static final int MOST_TRAINING_ROWS = 65_536;

  private static final int MOST_ELEMENTS = Integer.MAX_VALUE - 8;
  private static final int INFERENCE_PLANES = 2;

  private final Device device;
  private final BatchLayout batch;
  private final LayerKernel forward;
  private final int mostRows;
  private final boolean training;
  private final List<Integer> buffers = new ArrayList<>();
  private final int layout;
  private final int inputs;
  private final int activations;
  private final int outputs;
  private final int outputGradients;
  private final int deltas;
  private final int gradients;

  /**
   * Allocates the buffers.
   *
   * @param mostRows in training, the rows of every batch: whole tiles
   * @throws IllegalArgumentException if the rows are out of range, or a buffer would be too long
   */
  public DenseLayers(Device device, NetworkShape shape, int mostRows, boolean training) {
    int limit = mostRows(shape, training);
    if (mostRows < 1 || mostRows > limit || (training && mostRows % NetworkShape.TILE != 0)) {
      throw new IllegalArgumentException(
          "a batch of "
              + shape
              + " must have "
              + (training ? "a multiple of " + NetworkShape.TILE : "from 1")
              + " up to "
              + limit
              + " rows, not "
              + mostRows);
    }
    this.device = device;
    this.mostRows = mostRows;
    this.training = training;
    int rows = NetworkShape.padded(mostRows);
    batch = new BatchLayout(shape, rows, planes(shape, training));
    forward =
        device.facts().gpu() && isNarrow(shape) ? LayerKernel.NARROW_FORWARD : LayerKernel.FORWARD;
    forward.on(device);
    int hidden = batch.planes() * rows * shape.width();
    int[] words = batch.words();
    layout = allocate(Kind.INT, words.length);
    inputs = allocate(Kind.BYTE, rows * shape.inputs());
    activations = allocate(Kind.BYTE, hidden);
    outputs = allocate(Kind.SHORT, rows * shape.outputs());
    outputGradients = training ? allocate(Kind.SHORT, rows * shape.outputs()) : -1;
    deltas = training ? allocate(Kind.SHORT, hidden) : -1;
    gradients = training ? allocate(Kind.INT, batch.slices() * shape.parameterCount()) : -1;
    device.execute(List.of(new Command.Write(layout, 0, words, 0, words.length)));
  }

  /** Builds and tests the kernels, so that no later call has to. */
  public static void prepare(Device device, boolean training) {
    LayerKernel.FORWARD.on(device);
    if (training) {
      LayerKernel.BACKWARD.on(device);
      LayerKernel.GRADIENTS.on(device);
    }
  }

  /** Returns the memory that a row takes without training. */
  public static long bytesPerRow(NetworkShape shape) {
    return shape.inputs()
        + (long) INFERENCE_PLANES * shape.width()
        + (long) Short.BYTES * shape.outputs();
  }

  /** Returns the largest batch whose buffers an int can index. */
  public static int mostRows(NetworkShape shape, boolean training) {
    int widest =
        Math.max(
            planes(shape, training) * shape.width(), Math.max(shape.inputs(), shape.outputs()));
    int rows = MOST_ELEMENTS / widest / NetworkShape.TILE * NetworkShape.TILE;
    int sliced = MOST_ELEMENTS / shape.parameterCount() * BatchLayout.SLICE_ROWS;
    return training ? Math.min(MOST_TRAINING_ROWS, Math.min(rows, sliced)) : rows;
  }

  private static boolean isNarrow(NetworkShape shape) {
    return Math.max(shape.width(), Math.max(shape.inputs(), shape.outputs())) == NetworkShape.TILE;
  }

  private static int planes(NetworkShape shape, boolean training) {
    return training ? shape.depth() + 1 : INFERENCE_PLANES;
  }

  private int allocate(Kind kind, int length) {
    int buffer = device.allocate(kind, length);
    buffers.add(buffer);
    return buffer;
  }

  /** Returns the buffer of bytes that the caller fills, by row and input. */
  public int inputs() {
    return inputs;
  }

  /** Returns the buffer of shorts, by row and output. */
  public int outputs() {
    return outputs;
  }

  /** Adds a signed launch that computes the outputs of the first rows. */
  public void forward(CommandList commands, int weights, int biases, int rows) {
    if (rows < 0 || rows > mostRows) {
      throw new IllegalArgumentException(
          "the batch has room for " + mostRows + " rows, not " + rows);
    }
    commands.launch(
        forward.on(device), rows, layout, weights, biases, inputs, activations, outputs);
  }

  /**
   * Returns the buffer of shorts that the caller fills, by row and output. None may exceed {@link
   * NetworkShape#MOST_GRADIENT} in magnitude, and a row's magnitudes may add up to 2^20.
   */
  public int outputGradients() {
    checkTraining();
    return outputGradients;
  }

  /** Adds signed launches that compute the gradients, after a {@link #forward} of all rows. */
  public void backward(CommandList commands, int weights) {
    checkTraining();
    commands.launch(
        LayerKernel.BACKWARD.on(device),
        mostRows,
        layout,
        weights,
        activations,
        outputGradients,
        deltas);
    commands.launch(
        LayerKernel.GRADIENTS.on(device),
        batch.slices() * batch.lanesPerSlice(),
        layout,
        inputs,
        activations,
        outputGradients,
        deltas,
        gradients);
  }

  /** Returns the buffer of ints, by slice and parameter. Add a parameter's slices in a long. */
  public int gradients() {
    checkTraining();
    return gradients;
  }

  public int slices() {
    return batch.slices();
  }

  public void free() {
    buffers.forEach(device::free);
    buffers.clear();
  }

  private void checkTraining() {
    if (!training) {
      throw new IllegalStateException("these layers were not made for training");
    }
  }
}
