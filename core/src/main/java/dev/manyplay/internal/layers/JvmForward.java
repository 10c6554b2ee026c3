package dev.manyplay.internal.layers;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** {@link LayerKernel#FORWARD} on the JVM. */
final class JvmForward extends JvmPass {
  /** The two networks of a match take turns. */
  private static final int MOST_NETWORKS = 2;

  private static final class Transposed {
    private final NetworkShape shape;
    private final byte[] weights;
    private final int[] biases;
    final HostLayers layers;

    Transposed(NetworkShape shape, byte[] weights, int[] biases) {
      this.shape = shape;
      this.weights = weights.clone();
      this.biases = biases.clone();
      layers = new HostLayers(shape, weights, biases);
    }

    boolean isOf(NetworkShape otherShape, byte[] otherWeights, int[] otherBiases) {
      return shape.equals(otherShape)
          && Arrays.equals(biases, otherBiases)
          && Arrays.equals(weights, otherWeights);
    }
  }

  /** The current one first. */
  private final Deque<Transposed> recent = new ArrayDeque<>();

  @Override
  void beginLaunch(Object[] buffers) {
    byte[] weights = (byte[]) buffers[2];
    int[] biases = (int[]) buffers[3];
    Transposed network =
        recent.stream()
            .filter(one -> one.isOf(batch.shape(), weights, biases))
            .findFirst()
            .orElseGet(() -> new Transposed(batch.shape(), weights, biases));
    recent.remove(network);
    recent.addFirst(network);
    if (recent.size() > MOST_NETWORKS) {
      recent.removeLast();
    }
  }

  @Override
  void runLane(int row, Object[] buffers) {
    NetworkShape shape = batch.shape();
    HostLayers layers = recent.getFirst().layers;
    byte[] activations = (byte[]) buffers[5];
    int[] values = state.values;
    RowSums.widen((byte[]) buffers[4], row * shape.inputs(), values, shape.inputs());
    for (int layer = 0; layer <= shape.depth(); layer++) {
      layers.activate(layer, state);
      int at = batch.hiddenAt(layer, row);
      for (int i = 0; i < shape.width(); i++) {
        activations[at + i] = (byte) values[i];
      }
    }
    layers.output(state, (short[]) buffers[6], row * shape.outputs());
  }
}
