package dev.manyplay.benchmarks;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.layers.DenseLayers;
import dev.manyplay.internal.layers.HostLayers;
import dev.manyplay.internal.layers.LayerCase;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.testing.TestDevices;
import dev.manyplay.testing.Turns;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Checks and times the layers of a 256-512x4-64 network. The arguments are a device's id, and then
 * the variants to force in turn; without any, the device chooses. The id {@code host} times one
 * thread of {@link HostLayers} alone.
 */
public final class LayersBenchmark {
  private static final NetworkShape SHAPE = new NetworkShape(256, 512, 4, 64);

  private final LayerCase small = new LayerCase(SHAPE, 4096, 1);
  private final AtomicReference<long[]> jvmGradients = new AtomicReference<>();

  private LayersBenchmark() {
    Turns.on(TestDevices.jvm(), jvm -> jvmGradients.set(small.new Loaded(jvm, true).gradients()));
  }

  public static void main(String[] arguments) {
    timeHost();
    String id = arguments.length == 0 ? "opencl:0" : arguments[0];
    if (id.equals("host")) {
      return;
    }
    Adapter adapter =
        id.equals("jvm")
            ? TestDevices.jvm()
            : TestDevices.usable(id.split(":", 2)[0]).stream()
                .filter(one -> one.facts().id().equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no device " + id));
    System.out.println(adapter.facts().name());
    LayersBenchmark benchmark = new LayersBenchmark();
    List<String> variants =
        arguments.length < 2 ? List.of("") : List.of(arguments).subList(1, arguments.length);
    for (String variant : variants) {
      System.setProperty("manyplay.opencl.product", variant);
      try {
        System.out.println("  that was " + Turns.on(adapter, benchmark::measure));
      } catch (DeviceException e) {
        System.out.println("  " + variant + " FAILED: " + e.getMessage());
      }
    }
  }

  private static void timeHost() {
    LayerCase sample = new LayerCase(new NetworkShape(128, 512, 4, 64), 512, 1);
    HostLayers layers = new HostLayers(sample.shape, sample.weights, sample.biases);
    short[] outputs = new short[sample.shape.outputs()];
    double seconds =
        bestSeconds(
            20,
            () -> {
              for (int row = 0; row < sample.rows; row++) {
                layers.evaluate(sample.inputs, row * sample.shape.inputs(), outputs, 0);
              }
            });
    System.out.printf("one thread, 128-512x4-64: %,.0f evaluations/s%n", sample.rows / seconds);
  }

  private void measure(Device device) {
    long start = System.nanoTime();
    DenseLayers.prepare(device, true);
    System.out.printf("built and tested in %.1f s%n", (System.nanoTime() - start) / 1e9);
    boolean gpu = device.facts().gpu();
    int repeats = gpu ? 20 : 1;
    LayerCase.Loaded training = small.new Loaded(device, true);
    System.out.println(
        "  gradients: " + verdict(Arrays.equals(training.gradients(), jvmGradients.get())));
    LayerCase large = gpu ? new LayerCase(SHAPE, 65_536, 2) : small;
    LayerCase.Loaded inference = large.new Loaded(device, false);
    System.out.println("  outputs: " + verdict(matchesHost(large, inference.outputs(large.rows))));
    for (int rows = large.rows; rows >= 256; rows /= 4) {
      int count = rows;
      time("forward", rows, 1, repeats, inference, () -> inference.addForward(count));
    }
    time("backward", small.rows, 2, repeats, training, training::addBackward);
  }

  private static boolean matchesHost(LayerCase sample, short[] found) {
    HostLayers layers = new HostLayers(SHAPE, sample.weights, sample.biases);
    short[] expected = found.clone();
    for (int row = 0; row < sample.rows; row += 61) {
      layers.evaluate(sample.inputs, row * SHAPE.inputs(), expected, row * SHAPE.outputs());
    }
    return Arrays.equals(expected, found);
  }

  private static String verdict(boolean same) {
    return same ? "as on the JVM" : "WRONG";
  }

  /** Times a list of passes by the wall clock, so the cost of launching counts. */
  private static void time(
      String name, int rows, int products, int repeats, LayerCase.Loaded loaded, Runnable add) {
    double seconds =
        bestSeconds(
                4,
                () -> {
                  for (int i = 0; i < repeats; i++) {
                    add.run();
                  }
                  loaded.run();
                })
            / repeats;
    double operations = 2.0 * products * rows * SHAPE.weightCount();
    System.out.printf(
        "  %-8s %,7d rows: %9.3f ms, %8.3f TOPS%n",
        name, rows, seconds * 1e3, operations / seconds / 1e12);
  }

  private static double bestSeconds(int rounds, Runnable work) {
    long best = Long.MAX_VALUE;
    for (int round = 0; round < rounds; round++) {
      long start = System.nanoTime();
      work.run();
      best = Math.min(best, System.nanoTime() - start);
    }
    return best / 1e9;
  }
}
