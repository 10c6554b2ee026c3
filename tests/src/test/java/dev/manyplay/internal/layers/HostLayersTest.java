package dev.manyplay.internal.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.lang.management.ManagementFactory;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HostLayersTest {
  private final NetworkShape shape = new NetworkShape(192, 128, 2, 256);
  private final LayerCase sample = new LayerCase(shape, 500, 1);
  private final HostLayers layers = new HostLayers(shape, sample.weights, sample.biases);
  private final short[] outputs = new short[sample.rows * shape.outputs()];

  private void evaluate(int row) {
    layers.evaluate(sample.inputs, row * shape.inputs(), outputs, row * shape.outputs());
  }

  @Test
  void agreesWithPlainLoopsOnManyThreads() {
    IntStream.range(0, sample.rows).parallel().forEach(this::evaluate);
    assertArrayEquals(new PlainLayers(sample).outputs, outputs);
  }

  @Test
  void allocatesNothingAfterTheFirstRow() {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    evaluate(0);
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 4000; i++) {
      evaluate(i % sample.rows);
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8 * 4000);
  }

  @Test
  void refusesTooFewWeights() {
    assertThatThrownBy(() -> new HostLayers(shape, new byte[5], sample.biases))
        .hasMessageContaining("needs 90112 weights and 640 biases, not 5 and 640");
  }
}
