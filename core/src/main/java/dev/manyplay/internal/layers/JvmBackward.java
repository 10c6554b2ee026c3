package dev.manyplay.internal.layers;

import static dev.manyplay.internal.layers.NetworkShape.MOST_BYTE;
import static dev.manyplay.internal.layers.NetworkShape.MOST_GRADIENT;

import java.util.Arrays;

/** {@link LayerKernel#BACKWARD} on the JVM. */
final class JvmBackward extends JvmPass {
  private final RowSums product = new RowSums();

  /** For each hidden layer, the weights of the next by output and input. */
  private int[][][] weights = {};

  @Override
  void beginLaunch(Object[] buffers) {
    NetworkShape shape = batch.shape();
    int width = shape.width();
    weights = Arrays.copyOf(weights, shape.depth() + 1);
    for (int layer = 0; layer <= shape.depth(); layer++) {
      int outputs = shape.outputsOf(layer + 1);
      int[][] rows = weights[layer];
      if (rows == null || rows.length != outputs || rows[0].length != width) {
        rows = new int[outputs][width];
        weights[layer] = rows;
      }
      for (int i = 0; i < outputs; i++) {
        RowSums.widen((byte[]) buffers[2], shape.weightsAt(layer + 1) + i * width, rows[i], width);
      }
    }
  }

  @Override
  void runLane(int row, Object[] buffers) {
    NetworkShape shape = batch.shape();
    byte[] activations = (byte[]) buffers[3];
    short[] outputGradients = (short[]) buffers[4];
    short[] deltas = (short[]) buffers[5];
    int[] values = state.values;
    int[] sums = state.sums;
    for (int i = 0; i < shape.outputs(); i++) {
      values[i] = outputGradients[row * shape.outputs() + i];
    }
    for (int layer = shape.depth(); layer >= 0; layer--) {
      Arrays.fill(sums, 0, shape.width(), 64);
      product.add(sums, weights[layer], values, shape.outputsOf(layer + 1));
      int at = batch.hiddenAt(layer, row);
      int kept = layer == shape.depth() ? 0 : -1;
      for (int i = 0; i < shape.width(); i++) {
        int activation = activations[at + i];
        int unclamped = (-activation & (activation - MOST_BYTE)) >> 31;
        values[i] =
            unclamped
                & RowSums.clamp((values[i] & kept) + (sums[i] >> 7), -MOST_GRADIENT, MOST_GRADIENT);
        deltas[at + i] = (short) values[i];
      }
    }
  }
}
