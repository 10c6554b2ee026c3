package dev.manyplay.internal.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.DeviceGroup;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.schedule.Scheduler;
import dev.manyplay.testing.TestDevices;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag(TestDevices.TAG)
class DenseLayersTest {
  /** Gives work one turn on a device, and returns the report's compiler. */
  static String on(Adapter adapter, Consumer<Device> work) {
    try (Scheduler scheduler = new Scheduler(List.of(adapter), TestDevices.jvm(), new Policy())) {
      Meter meter = scheduler.newMeter();
      try (DeviceGroup group = scheduler.reserve(1, facts -> true, meter)) {
        group.run(
            member -> 1,
            (member, device) -> {
              assertThat(device.facts().id()).isEqualTo(adapter.facts().id());
              work.accept(device);
              return false;
            });
      }
      return meter.report().devices().get(0).compiler();
    }
  }

  static PlainLayers check(Device device, LayerCase sample) {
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
    check(device, new LayerCase(new NetworkShape(1088, 576, 1, 64), 64, 3));
    check(device, new LayerCase(new NetworkShape(192, 128, 2, 128), 70, 4));
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void agreesWithPlainLoops(Adapter adapter) {
    String compiler = on(adapter, DenseLayersTest::checkShapes);
    assertThat(compiler)
        .matches(
            switch (adapter.facts().backend()) {
              case "jvm" -> "jvm";
              case "opencl" ->
                  adapter.facts().gpu() ? "manyplay\\+(tensor|portable)" : "manyplay\\+cpu";
              default -> "manyplay\\+prebuilt";
            });
  }
}
