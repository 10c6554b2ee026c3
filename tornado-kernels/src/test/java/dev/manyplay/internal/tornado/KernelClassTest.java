package dev.manyplay.internal.tornado;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.tornado.generate.KernelClass;
import dev.manyplay.internal.tornado.generate.LaunchHeader;
import dev.manyplay.internal.tornado.generate.UnsupportedProgramException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generated classes mean on the JVM what their programs mean. These tests need no SDK. */
class KernelClassTest {
  @ParameterizedTest
  @MethodSource(Samples.ALL)
  void runsLikeTheProgram(Sample sample) {
    check(sample);
  }

  @Test
  void keepsThePathsOfRandomFlowGraphs() {
    SplittableRandom random = new SplittableRandom(7);
    for (int i = 0; i < 150; i++) {
      check(Samples.flow(random.nextLong(), 1, 1 + random.nextInt(40)));
    }
  }

  @Test
  void splitsCodeThatOneMethodCannotHold() {
    check(Samples.flow(3, 10, 120));
  }

  @Test
  void refusesWhatTornadoVmCannotDoExactly() {
    Sample fused = new Sample(1);
    fused.compute(Kind.DOUBLE, Op.FMA, Constant.of(1.0), Constant.of(2.0), Constant.of(3.0));
    assertThatThrownBy(() -> generate(fused))
        .isInstanceOf(UnsupportedProgramException.class)
        .hasMessageContaining("Math.fma");
    Sample large = new Sample(1);
    large.privateArray(Kind.LONG, 4096);
    assertThatThrownBy(() -> generate(large))
        .isInstanceOf(UnsupportedProgramException.class)
        .hasMessageContaining("32768 bytes");
  }

  private static KernelClass generate(Sample sample) {
    return new KernelClass(sample.program(), "Refused");
  }

  private static void check(Sample sample) {
    sample.check(buffers -> run(sample.program(), sample.lanes, buffers));
  }

  private static void run(Program program, int lanes, Object[] buffers) {
    int[] lengths = Arrays.stream(buffers).mapToInt(Array::getLength).toArray();
    List<Object> arguments = new ArrayList<>();
    arguments.add(LaunchHeader.of(0, lanes, lengths));
    arguments.addAll(List.of(buffers));
    KernelClass.tableKinds(program).forEach(kind -> arguments.add(program.tables().get(kind)));
    arguments.replaceAll(array -> array instanceof boolean[] flags ? bytes(flags) : array);
    Class<?>[] types = arguments.stream().map(Object::getClass).toArray(Class<?>[]::new);
    try {
      new Loader()
          .define(new KernelClass(program, "Generated").bytes())
          .getMethod(KernelClass.ENTRY, types)
          .invoke(null, arguments.toArray());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the generated class does not run", e);
    }
    for (int i = 0; i < buffers.length; i++) {
      if (buffers[i] instanceof boolean[] flags) {
        for (int k = 0; k < flags.length; k++) {
          flags[k] = Array.getByte(arguments.get(1 + i), k) != 0;
        }
      }
    }
  }

  private static byte[] bytes(boolean[] flags) {
    byte[] bytes = new byte[flags.length];
    for (int i = 0; i < flags.length; i++) {
      bytes[i] = (byte) (flags[i] ? 1 : 0);
    }
    return bytes;
  }

  private static final class Loader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }
}
