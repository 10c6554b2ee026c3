package dev.manyplay.internal.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.internal.compiler.PlainKernel;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.ir.HandWritten;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.SelfTest;
import dev.manyplay.testing.TestDevices;
import dev.manyplay.testing.Turns;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The GPUs' sources on whatever device there is. */
class ProductVariantsTest {
  private static final String PRODUCT = "manyplay.opencl.product";
  private static final String OPTIONS = "manyplay.opencl.options";

  private final Adapter adapter = TestDevices.require(1).get(0);

  @AfterEach
  void clearProperties() {
    System.clearProperty(PRODUCT);
    System.clearProperty(OPTIONS);
  }

  @Tag("long")
  @Test
  void portableAgreesWithPlainLoops() {
    check("portable");
  }

  @Tag("long")
  @Test
  void tensorAgreesWithPlainLoopsOnAnEmulatedWarp() throws IOException, URISyntaxException {
    Path header =
        Path.of(Objects.requireNonNull(getClass().getResource("/layers/emulated-warp.cl")).toURI());
    // The value is for the cache of programs, which does not see included files.
    System.setProperty(
        OPTIONS,
        "-I " + header.getParent() + " -DEMULATED_WARP=" + Files.readString(header).hashCode());
    check("tensor");
    // Only GPUs choose this kernel. Loading it compares it with the JVM.
    assertThat(Turns.on(adapter, LayerKernel.NARROW_FORWARD::on)).isEqualTo("manyplay+tensor");
  }

  private void check(String variant) {
    System.setProperty(PRODUCT, variant);
    Consumer<Device> shapes = DenseLayersTest::checkShapes;
    assertThat(
            Turns.on(
                adapter,
                shapes.andThen(device -> DenseLayersTest.checkSteepest(device, 64, 1024, -1))))
        .isEqualTo("manyplay+" + variant);
  }

  @Test
  void anUnknownVariantIsRefused() {
    System.setProperty(PRODUCT, "tensors");
    assertThatThrownBy(() -> Turns.on(adapter, device -> DenseLayers.prepare(device, false)))
        .hasMessageContaining("manyplay.opencl.product must be one of [tensor, ")
        .hasMessageContaining("not tensors");
  }

  @Test
  void variantsThatAreWrongOrDoNotBuildGiveWay() {
    List<HandWritten> variants =
        List.of(storing("unbuilt", "no such"), storing("wrong", "41"), storing("right", "42"));
    KernelImage image =
        new KernelImage(
            Program.ofVariants("answer", List.of(Kind.INT), variants),
            new PlainKernel(ProductVariantsTest.class, "answer", () -> new Object[0]));
    Consumer<Device> load =
        device -> device.kernel(image, () -> new SelfTest("answer", 1, (Object) new int[1]));
    assertThat(Turns.on(adapter, load)).isEqualTo("manyplay+right");
    System.setProperty(PRODUCT, "wrong");
    assertThatThrownBy(() -> Turns.on(adapter, load)).hasMessageContaining("failed its self-test");
  }

  @Kernel
  static void answer(int lane, int[] answers) {
    answers[lane] = 42;
  }

  private static HandWritten storing(String name, String value) {
    String text =
        "kernel void manyplay_answer(global int *a, int n, int first, int end) { a[0] = %s; }";
    return new HandWritten(name, HandWritten.Suits.ALL, text.replace("%s", value), 1, 1);
  }
}
