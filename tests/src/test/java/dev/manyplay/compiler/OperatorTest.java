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
@SuppressWarnings("IntLongMath") // Small indices.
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
    TestDevices.skipOnLlvmpipe(device);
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

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void aDeviceThatFlushesDenormalsKeepsJavasResults(Adapter device) {
    System.setProperty("manyplay.opencl.options", "-cl-denorms-are-zero");
    System.setProperty("manyplay.opencl.guardDenormals", "true");
    try {
      Differential.check(device, OperatorKernels.class, "rounding", tinyFloats());
      floats(device);
      if (!TestDevices.isLlvmpipe(device)) {
        // The option flushes doubles too, which no device does by itself, so only casts are run.
        long[] in = Differential.inputs(1, tinyDoubles());
        for (int lane = 0; lane < in.length / 4; lane++) {
          in[4 * lane] = OperatorKernels.DOUBLE_TO_FLOAT + lane % 2;
        }
        Differential.check(device, OperatorKernels.class, "doubles", in);
      }
    } finally {
      System.clearProperty("manyplay.opencl.options");
      System.clearProperty("manyplay.opencl.guardDenormals");
    }
  }

  private static long[] tinyDoubles() {
    return IntStream.range(-50, 50)
        .mapToDouble(i -> i % 2 == 0 ? i * 0x1p-152 : Math.copySign(0x1p-126, i) - i * 0x1p-150)
        .mapToLong(Double::doubleToLongBits)
        .toArray();
  }

  /** Values whose sums, products and quotients lie around the denormals, many of them ties. */
  private static long[] tinyFloats() {
    SplittableRandom random = new SplittableRandom(2);
    int[] exponents = {0, 0, 1, 2, 22, 29, 32, 52, 62, 103, 124, 127, 148, 252};
    long[] values = Arrays.copyOf(floatBits(), 250);
    for (int i = REALS.length; i < values.length; i++) {
      int exponent = exponents[i % exponents.length];
      exponent += exponent > 2 ? random.nextInt(3) : 0;
      int fraction = i % 5 == 0 ? 0x7fffff : random.nextInt(1 << 23);
      fraction =
          i % 3 == 0 ? fraction >> random.nextInt(24) : fraction & (-1 << random.nextInt(24));
      values[i] = (random.nextInt(2) << 31) | (exponent << 23) | fraction;
    }
    return Differential.inputs(OperatorKernels.ROUNDING_CASES, values);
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
