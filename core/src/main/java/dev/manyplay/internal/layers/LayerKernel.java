package dev.manyplay.internal.layers;

import static dev.manyplay.internal.ir.Kind.BYTE;
import static dev.manyplay.internal.ir.Kind.INT;
import static dev.manyplay.internal.ir.Kind.SHORT;

import dev.manyplay.internal.ir.HandWritten;
import dev.manyplay.internal.ir.HandWritten.Suits;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.schedule.Device;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The kernels, each for all layers at once. Their first two buffers are the control block and a
 * {@link BatchLayout}.
 */
@SuppressWarnings("ImmutableEnumChecker") // An image never changes.
enum LayerKernel implements JvmKernel {
  /** A lane is a row. Takes weights, biases and inputs, and writes activations and outputs. */
  FORWARD(64, 4, 128, BYTE, INT, BYTE, BYTE, SHORT),

  /**
   * The same, for layers of one tile. On tensor cores a warp makes a tile, so three of the four
   * warps of {@link #FORWARD} would idle and hold their registers.
   */
  NARROW_FORWARD(64, 4, 32, BYTE, INT, BYTE, BYTE, SHORT),

  /** A lane is a row. Takes weights, activations and output gradients, and writes deltas. */
  BACKWARD(32, 4, 256, BYTE, BYTE, SHORT, SHORT),

  /**
   * A lane is some neurons in one slice. Takes inputs, activations, output gradients and deltas,
   * and writes gradients.
   */
  GRADIENTS(1, 1, 256, BYTE, BYTE, SHORT, SHORT, INT);

  private final KernelImage image;

  LayerKernel(int gpuLanes, int cpuLanes, int tensorGroup, Kind... buffers) {
    List<HandWritten> variants =
        List.of(
            variant("tensor", Suits.NVIDIA, "tensor.cl", tensorGroup, gpuLanes),
            variant("portable", Suits.GPU, "portable.cl", 256, gpuLanes),
            variant("cpu", Suits.ALL, "cpu.cl", 1, cpuLanes));
    List<Kind> kinds = Stream.concat(Stream.of(INT, INT), Stream.of(buffers)).toList();
    image =
        new KernelImage(Program.ofVariants(pass().toLowerCase(Locale.ROOT), kinds, variants), this);
  }

  private String pass() {
    return name().replace("NARROW_", "");
  }

  private HandWritten variant(String name, Suits suits, String file, int groupSize, int lanes) {
    String text =
        "#define "
            + pass()
            + "\n#define GROUP "
            + groupSize
            + "\n"
            + source("layers.cl")
            + source(file);
    return new HandWritten(name, suits, text, groupSize, lanes);
  }

  private static String source(String file) {
    try (InputStream in = LayerKernel.class.getResourceAsStream(file)) {
      return new String(Objects.requireNonNull(in, file).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the library's " + file, e);
    }
  }

  /** Returns the kernel's handle on a device, which builds and tests it the first time. */
  int on(Device device) {
    return device.kernel(image, () -> LayerSelfTests.of(this));
  }

  @Override
  public List<Kind> parameters() {
    return image.program().parameters();
  }

  @Override
  public int faultFlag() {
    return -1;
  }

  @Override
  public Runner newRunner() {
    return switch (this) {
      case FORWARD, NARROW_FORWARD -> new JvmForward();
      case BACKWARD -> new JvmBackward();
      case GRADIENTS -> new JvmGradients();
    };
  }
}
