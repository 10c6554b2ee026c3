package dev.manyplay.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.compiler.PlainKernel;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.testing.TestDevices;
import java.util.List;
import org.junit.jupiter.api.Test;

class UnloweredKernelTest {
  @Kernel
  static void digits(int lane, int[] out, StringBuilder text) {
    text.setLength(0);
    out[lane] = text.append(lane * 7).chars().map(digit -> digit - '0').sum();
  }

  @Test
  @SuppressWarnings("UnnecessaryStringBuilder") // It is the workspace.
  void theJvmRunsAnyJava() {
    JvmKernel plain =
        new PlainKernel(getClass(), "digits", () -> new Object[] {new StringBuilder()});
    int[] sums = new int[5];
    try (Session session = TestDevices.jvm().open()) {
      int kernel = session.load(new KernelImage(null, plain));
      int buffer = session.allocate(Kind.INT, sums.length);
      session.execute(
          List.of(
              new Command.Launch(kernel, sums.length, List.of(buffer)),
              new Command.Read(buffer, 0, sums, 0, sums.length)));
    }
    assertThat(sums).containsExactly(0, 7, 5, 3, 10);
  }
}
