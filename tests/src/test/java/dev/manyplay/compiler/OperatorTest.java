package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.testing.TestDevices;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag(TestDevices.TAG)
class OperatorTest {
  private static final long[] INTEGERS = {
    0,
    1,
    -1,
    2,
    -2,
    7,
    -7,
    31,
    32,
    33,
    63,
    64,
    127,
    128,
    255,
    0x8000,
    0xFFFF,
    (1 << 24) + 1,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    Integer.MIN_VALUE + 1,
    1L << 31,
    1L << 32,
    (1L << 53) + 1,
    0x4000_0040_0000_0001L,
    0x1234_5678_9ABC_DEF0L,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final double[] REALS = {
    0,
    -0.0,
    1,
    -1,
    0.5,
    -0.5,
    1.5,
    2.5,
    -2.5,
    0.1,
    3,
    1e-3,
    7e10,
    0x1.fffffep-2,
    0x1p31,
    -0x1p31,
    0x1p63,
    -0x1p63,
    0x1.000002p23,
    Float.MIN_VALUE,
    -3e-42,
    Float.MIN_NORMAL,
    Float.MAX_VALUE,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };

  private static long[] floatBits() {
    return Arrays.stream(REALS).mapToLong(real -> Float.floatToIntBits((float) real)).toArray();
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void ints(Adapter device) {
    long[] in = Differential.inputs(OperatorKernels.INT_CASES, INTEGERS);
    assertThat(Differential.check(device, OperatorKernels.class, "ints", in))
        .contains(Differential.THREW);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void longs(Adapter device) {
    long[] in = Differential.inputs(OperatorKernels.LONG_CASES, INTEGERS);
    assertThat(Differential.check(device, OperatorKernels.class, "longs", in))
        .contains(Differential.THREW);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void floats(Adapter device) {
    long[] in = Differential.inputs(OperatorKernels.FLOAT_CASES, floatBits());
    Differential.check(device, OperatorKernels.class, "floats", in);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void doubles(Adapter device) {
    long[] bits = Arrays.stream(REALS).mapToLong(Double::doubleToLongBits).toArray();
    long[] in = Differential.inputs(OperatorKernels.DOUBLE_CASES, bits);
    Differential.check(device, OperatorKernels.class, "doubles", in);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void divisionAndRootsRoundCorrectly(Adapter device) {
    Differential.check(device, OperatorKernels.class, "quotientAndRoot", manyFloats());
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void theExactRoutinesRoundCorrectly(Adapter device) {
    System.setProperty("manyplay.opencl.exactRoutines", "true");
    try {
      Differential.check(device, OperatorKernels.class, "quotientAndRoot", manyFloats());
    } finally {
      System.clearProperty("manyplay.opencl.exactRoutines");
    }
  }

  /** Edge values, any bits, denormals, and powers of two that make ties of tiny quotients. */
  private static long[] manyFloats() {
    SplittableRandom random = new SplittableRandom(1);
    long[] edges = floatBits();
    long[] values =
        IntStream.range(0, 500)
            .mapToLong(
                i ->
                    i < edges.length
                        ? edges[i]
                        : switch (i % 4) {
                          case 0 -> random.nextInt(1 << random.nextInt(1, 26));
                          case 1 -> random.nextInt(120, 160) << 23;
                          default -> random.nextInt();
                        })
            .toArray();
    return Differential.inputs(1, values);
  }

  @Test
  void floatCodeNeedsNoDoublesEvenThroughMath() {
    assertThat(
            CompiledKernel.compile(OperatorKernels.class, "floats")
                .image()
                .program()
                .needsDoubles())
        .isFalse();
    assertThat(
            CompiledKernel.compile(OperatorKernels.class, "doubles")
                .image()
                .program()
                .needsDoubles())
        .isTrue();
  }
}
