package dev.manyplay.internal.layers;

/** The documented arithmetic as plain loops over longs, which cannot overflow. */
final class PlainLayers {
  final short[] outputs;
  final long[] gradients;
  private final LayerCase sample;
  private final NetworkShape shape;

  PlainLayers(LayerCase sample) {
    this.sample = sample;
    shape = sample.shape;
    outputs = new short[sample.rows * shape.outputs()];
    gradients = new long[shape.parameterCount()];
    for (int row = 0; row < sample.rows; row++) {
      backward(row, forward(row));
    }
  }

  /** Returns the inputs of each layer. */
  private long[][] forward(int row) {
    long[][] x = new long[shape.layers()][shape.width()];
    x[0] = new long[shape.inputs()];
    for (int i = 0; i < shape.inputs(); i++) {
      x[0][i] = sample.inputs[row * shape.inputs() + i];
    }
    for (int layer = 0; layer < shape.layers(); layer++) {
      for (int o = 0; o < shape.outputsOf(layer); o++) {
        long sum = sample.biases[shape.biasesAt(layer) + o];
        int at = shape.weightsAt(layer) + o * x[layer].length;
        for (int i = 0; i < x[layer].length; i++) {
          sum += sample.weights[at + i] * x[layer][i];
        }
        if (layer > shape.depth()) {
          outputs[row * shape.outputs() + o] = (short) clamp((sum + 8) >> 4, -32767, 32767);
        } else {
          x[layer + 1][o] = clamp((layer == 0 ? 0 : x[layer][o]) + ((sum + 64) >> 7), 0, 127);
        }
      }
    }
    return x;
  }

  private void backward(int row, long[][] x) {
    long[] g = new long[shape.outputs()];
    for (int o = 0; o < g.length; o++) {
      g[o] = sample.outputGradients[row * g.length + o];
    }
    for (int layer = shape.depth() + 1; layer >= 0; layer--) {
      long[] d = new long[x[layer].length];
      for (int o = 0; o < g.length; o++) {
        gradients[shape.weightCount() + shape.biasesAt(layer) + o] += g[o];
        int at = shape.weightsAt(layer) + o * d.length;
        for (int i = 0; i < d.length; i++) {
          gradients[at + i] += g[o] * x[layer][i];
          d[i] += g[o] * sample.weights[at + i];
        }
      }
      for (int i = 0; i < d.length && layer > 0; i++) {
        long sum = (layer > shape.depth() ? 0 : g[i]) + ((d[i] + 64) >> 7);
        d[i] = x[layer][i] > 0 && x[layer][i] < 127 ? clamp(sum, -16383, 16383) : 0;
      }
      g = d;
    }
  }

  private static long clamp(long value, long least, long most) {
    return Math.max(least, Math.min(most, value));
  }
}
