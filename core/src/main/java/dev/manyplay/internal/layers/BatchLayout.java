package dev.manyplay.internal.layers;

/**
 * Where a batch lies in its buffers. Activations and deltas are {@code [plane][row][width]}.
 *
 * @param rows whole tiles
 * @param planes one for each hidden layer in training, and else two that take turns
 */
record BatchLayout(NetworkShape shape, int rows, int planes) {
  /** The most rows whose gradients fit an int. */
  static final int SLICE_ROWS = 1024;

  /** How many neurons' gradients a lane sums over one slice. */
  static final int LANE_NEURONS = 32;

  static BatchLayout of(int[] words) {
    return new BatchLayout(
        new NetworkShape(words[0], words[1], words[2], words[3]), words[4], words[5]);
  }

  /** Returns the form in which kernels get it. */
  int[] words() {
    return new int[] {shape.inputs(), shape.width(), shape.depth(), shape.outputs(), rows, planes};
  }

  int hiddenAt(int layer, int row) {
    return (layer % planes * rows + row) * shape.width();
  }

  int slices() {
    return (rows + SLICE_ROWS - 1) / SLICE_ROWS;
  }

  int lanesPerSlice() {
    return shape.biasCount() / LANE_NEURONS;
  }
}
