package dev.manyplay.compiler;

import static dev.manyplay.compiler.Differential.THREW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.compiler.bytecode.LoopLimitException;
import dev.manyplay.internal.compiler.bytecode.LoopLimits;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.testing.TestDevices;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ObjectTest {
  private static final long[] INDEXES = {-1, 0, 1, 2, 3, 4, 5, 7, 21, Integer.MIN_VALUE};
  private static final int[] TABLE = {3, 1, 4};

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void objectsArraysEnumsAndTables(Adapter device) {
    long[] in = Differential.inputs(ObjectKernels.CASES, INDEXES);
    long[] out =
        Differential.check(device, ObjectKernels.class, "objects", in, new ObjectKernels.Stage());
    int lanesEach = out.length / ObjectKernels.CASES;
    for (int which = 0; which < ObjectKernels.CASES; which++) {
      assertThat(Arrays.stream(out, which * lanesEach, (which + 1) * lanesEach).distinct())
          .as("results of case %d", which)
          .hasSizeGreaterThan(2);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void arraysInLocalMemory(Adapter device) {
    System.setProperty("manyplay.opencl.localBytes", "384");
    try {
      long[] in = Differential.inputs(ObjectKernels.CASES, INDEXES);
      Differential.check(device, ObjectKernels.class, "objects", in, new ObjectKernels.Stage());
    } finally {
      System.clearProperty("manyplay.opencl.localBytes");
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void lanesSpreadOverWarpsKeepTheirArraysApart(Adapter device) {
    System.setProperty("manyplay.opencl.localBytes", "384");
    long[] in = Differential.inputs(ObjectKernels.CASES, INDEXES);
    try {
      // From full warps to a lane in each.
      for (int warps : new int[] {1, 97, 10_000}) {
        System.setProperty("manyplay.opencl.warpsPerUnit", "" + warps);
        Differential.check(device, ObjectKernels.class, "objects", in, new ObjectKernels.Stage());
      }
    } finally {
      System.clearProperty("manyplay.opencl.localBytes");
      System.clearProperty("manyplay.opencl.warpsPerUnit");
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void arraysTooLargeForPrivateMemory(Adapter device) {
    Differential.check(device, ObjectKernels.class, "large", Differential.inputs(1, INDEXES));
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void everyBackendStopsALoopAtTheSameTurn(Adapter device) {
    int limit = LoopLimits.TURNS;
    long[] in = {0, 5, 0, 0, 0, limit, 0, 0, 0, limit + 1, 0, 0, 0, -1, 0, 0};
    assertThat(Differential.run(device, CompiledKernel.compile(ObjectKernels.class, "turns"), in))
        .containsExactly(5, 1_048_576, THREW, THREW);
  }

  @Test
  void anEndlessLoopIsNamed() {
    Object[] buffers = {new long[] {0, -1}, new long[1]};
    assertThatThrownBy(
            () ->
                CompiledKernel.compile(ObjectKernels.class, "turns").newRunner().run(0, 1, buffers))
        .isInstanceOf(LoopLimitException.class)
        .hasMessageMatching(".*ObjectKernels.turns\\(ObjectKernels.java:\\d+\\).*1048576.*");
  }

  @Kernel
  static void lookUp(int lane, long[] in, long[] out) {
    out[lane] = TABLE[(int) in[4 * lane + 1]];
  }

  @Test
  void aKernelKeepsItsTablesAndKnowsWhenTheyHaveChanged() {
    CompiledKernel kernel = CompiledKernel.compile(ObjectTest.class, "lookUp");
    assertThat(kernel.isCurrent()).isTrue();
    TABLE[2]++;
    assertThat(kernel.isCurrent()).isFalse();
    assertThat(Differential.run(TestDevices.jvm(), kernel, new long[] {0, 2, 0, 0}))
        .containsExactly(TABLE[2] - 1);
  }
}
