package dev.manyplay.internal.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.testing.TestDevices;
import dev.manyplay.testing.Turns;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag(TestDevices.TAG)
class DenseLayersTest {
  private static PlainLayers check(Device device, LayerCase sample) {
    PlainLayers plain = new PlainLayers(sample);
    LayerCase.Loaded inference = sample.new Loaded(device, false);
    for (int rows : new int[] {1, sample.rows - 3, sample.rows}) {
      assertArrayEquals(
          Arrays.copyOf(plain.outputs, rows * sample.shape.outputs()),
          inference.outputs(rows),
          sample.shape + ", rows: " + rows);
    }
    if (sample.rows % NetworkShape.TILE == 0) {
      assertArrayEquals(
          plain.gradients, sample.new Loaded(device, true).gradients(), sample.shape.toString());
    }
    return plain;
  }

  static void checkShapes(Device device) {
    check(device, new LayerCase(new NetworkShape(64, 64, 0, 64), 1088, 1));
    check(device, new LayerCase(new NetworkShape(128, 192, 3, 320), 128, 2));
    check(device, new LayerCase(new NetworkShape(1088, 320, 1, 64), 64, 3));
    check(device, new LayerCase(new NetworkShape(192, 128, 2, 128), 70, 4));
    check(device, new LayerCase(new NetworkShape(64, 576, 0, 64), 64, 5));
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void agreesWithPlainLoops(Adapter adapter) {
    String compiler = Turns.on(adapter, DenseLayersTest::checkShapes);
    assertThat(compiler)
        .matches(
            switch (adapter.facts().backend()) {
              case "jvm" -> "jvm";
              case "opencl" ->
                  adapter.facts().gpu() ? "manyplay\\+(tensor|portable)" : "manyplay\\+cpu";
              default -> "manyplay\\+prebuilt";
            });
  }

  private static void checkLimits(Device device) {
    for (int sign : new int[] {1, -1}) {
      LayerCase widest = new LayerCase(new NetworkShape(NetworkShape.MOST_INPUTS, 64, 0, 64), 4, 5);
      Arrays.fill(widest.inputs, (byte) 127);
      Arrays.fill(widest.weights, (byte) (127 * sign));
      Arrays.fill(widest.biases, NetworkShape.MOST_BIAS * sign);
      assertThat(check(device, widest).outputs).containsOnly((short) (32767 * sign));
      checkSteepest(device, 64, 2 * BatchLayout.SLICE_ROWS, sign);
    }
    checkSteepest(device, NetworkShape.MOST_WIDTH, 64, 1);
  }

  /** Every activation is 1, so that nothing stops the largest gradients on their way back. */
  static void checkSteepest(Device device, int width, int rows, int sign) {
    NetworkShape shape = new NetworkShape(64, width, 1, 64);
    LayerCase sample = new LayerCase(shape, rows, 6);
    Arrays.fill(sample.inputs, (byte) 127);
    Arrays.fill(sample.weights, (byte) 127);
    Arrays.fill(sample.biases, 0, width, 128 - 64 * 127 * 127);
    Arrays.fill(sample.biases, width, 2 * width, -127 * width);
    Arrays.fill(sample.outputGradients, (short) (NetworkShape.MOST_GRADIENT * sign));
    assertThat(check(device, sample).gradients[0]).isEqualTo(16_383L * sign * 127 * rows);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void noSumOverflowsAtTheLimits(Adapter adapter) {
    TestDevices.skipOnLlvmpipe(adapter);
    Turns.on(adapter, DenseLayersTest::checkLimits);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void seesParametersThatChangeBetweenLaunches(Adapter adapter) {
    LayerCase sample = new LayerCase(new NetworkShape(64, 128, 1, 64), 64, 7);
    Turns.on(
        adapter,
        device -> {
          LayerCase.Loaded loaded = sample.new Loaded(device, true);
          for (int step = 0; step < 4; step++) {
            loaded.addForward(sample.rows);
            loaded.addBackward();
            if (step % 2 == 0) {
              sample.weights[sample.weights.length - step - 1] ^= 64;
            } else {
              sample.biases[step] += 5000;
            }
            loaded.writeParameters();
            PlainLayers plain = new PlainLayers(sample);
            assertArrayEquals(plain.gradients, loaded.gradients());
            assertArrayEquals(plain.outputs, loaded.outputs(sample.rows));
          }
        });
  }

  @Test
  void runsInAWorkerProcess() {
    LayerCase sample = new LayerCase(new NetworkShape(64, 128, 1, 64), 64, 8);
    assertThat(Turns.on(TestDevices.isolated(), device -> check(device, sample)))
        .startsWith("manyplay+");
  }

  @Test
  void refusesBatchesThatDoNotFit() {
    NetworkShape small = new NetworkShape(64, 64, 1, 64);
    NetworkShape largest = new NetworkShape(8192, 1024, 32, 8192);
    Turns.on(
        TestDevices.jvm(),
        device -> {
          assertThatThrownBy(() -> new DenseLayers(device, small, 100, true))
              .hasMessageContaining("a multiple of 64 up to 65536 rows, not 100");
          assertThatThrownBy(() -> new DenseLayers(device, largest, 65_536, true))
              .hasMessageContaining("up to 43008 rows");
          assertThatThrownBy(() -> new DenseLayers(device, largest, 1 << 18, false))
              .hasMessageContaining("from 1 up to 262080 rows");
          LayerCase.Loaded loaded = new LayerCase(small, 10, 9).new Loaded(device, false);
          assertThatThrownBy(() -> loaded.addForward(11)).hasMessageContaining("room for 10 rows");
          assertThatThrownBy(loaded::addBackward).hasMessageContaining("not made for training");
        });
  }
}
