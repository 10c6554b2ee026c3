package dev.manyplay.internal.layers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.testing.TestDevices;
import dev.manyplay.testing.Turns;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Holds the gradients against finite differences of the same network in real numbers. */
class GradientsTest {
  private static final double STEP = 1e-3;

  private final NetworkShape shape = new NetworkShape(128, 64, 2, 64);
  private final LayerCase sample = new LayerCase(shape, 64, 1);
  private final double[] parameters = new double[shape.parameterCount()];

  /** What rounding adds to each activation. It stays fixed while a parameter moves. */
  private final double[][][] rounding = new double[sample.rows][shape.depth() + 1][shape.width()];

  @Test
  void matchFiniteDifferences() {
    Arrays.setAll(
        parameters,
        i -> i < shape.weightCount() ? sample.weights[i] : sample.biases[i - shape.weightCount()]);
    for (int i = 0; i < sample.outputGradients.length; i++) {
      // Keeps the deltas from their clamp.
      sample.outputGradients[i] = (short) (sample.outputGradients[i] / 8);
    }
    loss(true);
    Turns.on(
        TestDevices.jvm(),
        device -> {
          long[] gradients = sample.new Loaded(device, true).gradients();
          for (int layer = 0; layer < shape.layers(); layer++) {
            int outputs = shape.outputsOf(layer);
            compare(gradients, shape.weightsAt(layer), outputs * shape.inputsOf(layer));
            compare(gradients, shape.weightCount() + shape.biasesAt(layer), outputs);
          }
        });
  }

  private void compare(long[] gradients, int from, int count) {
    double error = 0;
    double size = 0;
    for (int at : new SplittableRandom(from).ints(16, from, from + count).toArray()) {
      double value = parameters[at];
      parameters[at] = value + STEP;
      double above = loss(false);
      parameters[at] = value - STEP;
      double slope = (above - loss(false)) / (2 * STEP);
      parameters[at] = value;
      error += Math.abs(slope - (double) gradients[at]);
      size += Math.abs(slope);
    }
    assertThat(error).as("the parameters from %s", from).isLessThan(0.002 * size);
  }

  /** The loss whose slopes in the last layer's sums are the output gradients. */
  private double loss(boolean round) {
    double loss = 0;
    for (int row = 0; row < sample.rows; row++) {
      int first = row * shape.inputs();
      double[] x = new double[shape.inputs()];
      Arrays.setAll(x, i -> sample.inputs[first + i]);
      for (int layer = 0; layer <= shape.depth(); layer++) {
        double[] y = sums(layer, x);
        for (int o = 0; o < y.length; o++) {
          double exact = (layer == 0 ? 0 : x[o]) + y[o] / NetworkShape.WEIGHT_ONE;
          if (round) {
            rounding[row][layer][o] = Math.floor(exact + 0.5) - exact;
          }
          double rounded = exact + rounding[row][layer][o];
          y[o] = rounded < 0.5 ? 0 : rounded > 126.5 ? 127 : rounded;
        }
        x = y;
      }
      double[] y = sums(shape.depth() + 1, x);
      for (int o = 0; o < y.length; o++) {
        loss += y[o] * sample.outputGradients[row * y.length + o];
      }
    }
    return loss;
  }

  private double[] sums(int layer, double[] x) {
    double[] sums = new double[shape.outputsOf(layer)];
    for (int o = 0; o < sums.length; o++) {
      sums[o] = parameters[shape.weightCount() + shape.biasesAt(layer) + o];
      int at = shape.weightsAt(layer) + o * x.length;
      for (int i = 0; i < x.length; i++) {
        sums[o] += parameters[at + i] * x[i];
      }
    }
    return sums;
  }
}
