package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EverydayTest {
  private static final long[] NUMBERS = {-1, 0, 1, 2, 3, 4, 5, 7, 1000, Integer.MIN_VALUE};

  @TempDir Path folder;

  private static void check(
      Adapter device, Class<?> owner, String kernel, int cases, long[] values) {
    long[] out = Differential.check(device, owner, kernel, Differential.inputs(cases, values));
    int lanesEach = out.length / cases;
    for (int which = 0; which < cases; which++) {
      assertThat(Arrays.stream(out, which * lanesEach, (which + 1) * lanesEach).distinct())
          .as("results of case %d", which)
          .hasSizeGreaterThan(2);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void lambdasAndMethodReferences(Adapter device) {
    check(device, EverydayKernels.class, "lambdas", EverydayKernels.LAMBDAS, NUMBERS);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void boxesOptionalsRecordsAndLists(Adapter device) {
    check(device, EverydayKernels.class, "values", EverydayKernels.VALUES, NUMBERS);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void lambdasInFieldsAndEnumConstants(Adapter device) {
    long[] in = Differential.inputs(6, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, Long.MIN_VALUE);
    Differential.check(device, EverydayKernels.class, "held", in, new EverydayKernels.Scorer());
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void anglesAndLengths(Adapter device) {
    DoubleStream edges =
        DoubleStream.of(
            0, -0.0, 1, -1, Math.PI, 1e-5, 3e38, -1e20, Double.NaN, Double.NEGATIVE_INFINITY);
    long[] bits =
        DoubleStream.concat(edges, new SplittableRandom(1).doubles(30, -20, 20))
            .mapToLong(x -> Float.floatToIntBits((float) x))
            .toArray();
    check(device, EverydayKernels.class, "angles", 4, bits);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void recordPatterns(Adapter device) throws IOException {
    assumeTrue(Runtime.version().feature() >= 21, "record patterns came with Java 21");
    String source =
        """
        public class Patterns {
          sealed interface Order {}
          record At(int x, int y) { public int y() { return 12 / y; } }
          record Go(At to, Integer speed) implements Order {}
          record Hit(Object target) implements Order {}
          @dev.manyplay.internal.kernel.Kernel
          static void run(int lane, long[] in, long[] out) {
            int a = (int) in[4 * lane + 1], b = (int) in[4 * lane + 2];
            Order order = a < 0 ? null : a > 3 ? new Go(b == 7 ? null : new At(a, b), a)
                : new Hit(a == 0 ? (Object) b : a == 1 ? new At(b, b) : null);
            out[lane] = in[4 * lane] == 0 ? order instanceof Go(At(var x, var y), var s) ? x + y * s : -1
                : switch (order) {
                  case Go(At(int x, int y), Integer speed) when x > y -> x - y + speed;
                  case Go go -> 50;
                  case Hit(At(int x, int y)) -> 100 + x + y;
                  case Hit(Integer n) -> 200 + n;
                  case Hit(Object other) -> 300;
                };
          }
        }
        """;
    check(device, Sources.compile(folder, "Patterns", source), "run", 2, NUMBERS);
  }
}
