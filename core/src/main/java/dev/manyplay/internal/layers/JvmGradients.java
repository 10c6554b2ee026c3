package dev.manyplay.internal.layers;

import static dev.manyplay.internal.layers.BatchLayout.LANE_NEURONS;
import static dev.manyplay.internal.layers.BatchLayout.SLICE_ROWS;
import static dev.manyplay.internal.layers.NetworkShape.TILE;

import java.util.Arrays;

/** {@link LayerKernel#GRADIENTS} on the JVM. */
final class JvmGradients extends JvmPass {
  private static final class Tile {
    final int[][] inputs;
    final int[][] sums;

    Tile(int columns) {
      inputs = new int[TILE][columns];
      sums = new int[LANE_NEURONS][columns];
    }
  }

  private final RowSums product = new RowSums();
  private Tile first = new Tile(0);
  private Tile later = first;

  @Override
  void beginLaunch(Object[] buffers) {
    NetworkShape shape = batch.shape();
    first = first.sums[0].length == shape.inputs() ? first : new Tile(shape.inputs());
    later = later.sums[0].length == shape.width() ? later : new Tile(shape.width());
  }

  @Override
  void runLane(int lane, Object[] buffers) {
    NetworkShape shape = batch.shape();
    int slice = lane / batch.lanesPerSlice();
    int bias = lane % batch.lanesPerSlice() * LANE_NEURONS;
    int layer = Math.min(bias / shape.width(), shape.depth() + 1);
    int neuron = bias - shape.biasesAt(layer);
    int columns = shape.inputsOf(layer);
    int outputs = shape.outputsOf(layer);
    byte[] inputs = (byte[]) buffers[layer == 0 ? 2 : 3];
    int inputsAt = layer == 0 ? 0 : batch.hiddenAt(layer - 1, 0);
    short[] deltas = (short[]) buffers[layer > shape.depth() ? 4 : 5];
    int deltasAt = (layer > shape.depth() ? 0 : batch.hiddenAt(layer, 0)) + neuron;
    int[] gradients = (int[]) buffers[6];
    int biasesAt = slice * shape.parameterCount() + shape.weightCount() + bias;
    Tile tile = layer == 0 ? first : later;
    Arrays.fill(gradients, biasesAt, biasesAt + LANE_NEURONS, 0);
    int end = Math.min(batch.rows(), (slice + 1) * SLICE_ROWS);
    for (int row = slice * SLICE_ROWS; row < end; row += TILE) {
      for (int i = 0; i < TILE; i++) {
        RowSums.widen(inputs, inputsAt + (row + i) * columns, tile.inputs[i], columns);
      }
      for (int n = 0; n < LANE_NEURONS; n++) {
        gradients[biasesAt + n] += gather(deltas, deltasAt + row * outputs + n, outputs);
        product.add(tile.sums[n], tile.inputs, state.values, TILE);
      }
    }
    int weightsAt = slice * shape.parameterCount() + shape.weightsAt(layer) + neuron * columns;
    for (int n = 0; n < LANE_NEURONS; n++) {
      System.arraycopy(tile.sums[n], 0, gradients, weightsAt + n * columns, columns);
      Arrays.fill(tile.sums[n], 0);
    }
  }

  /** Makes one neuron's deltas in a tile of rows the state's values, and returns their sum. */
  private int gather(short[] deltas, int at, int stride) {
    int sum = 0;
    for (int i = 0; i < TILE; i++) {
      state.values[i] = deltas[at + i * stride];
      sum += state.values[i];
    }
    return sum;
  }
}
