package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.ir.Kind;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Holds a device against a plain call of the kernel. A kernel takes the lane, its workspaces,
 * {@code long[] in} and {@code long[] out}; it reads {@code in[4 * lane]} (which case) and the
 * three values after it, and writes {@code out[lane]} unless it throws.
 */
final class Differential {
  static final long THREW = 0x7EAD_7EAD_7EAD_7EADL;

  private Differential() {}

  /** Returns the input for each case with each pair of values, and a third that varies too. */
  static long[] inputs(int cases, long... values) {
    int n = values.length;
    long[] in = new long[4 * cases * n * n];
    for (int lane = 0; lane < in.length / 4; lane++) {
      in[4 * lane] = lane / (n * n);
      in[4 * lane + 1] = values[lane / n % n];
      in[4 * lane + 2] = values[lane % n];
      in[4 * lane + 3] = values[(lane * 7 + lane / n * 3) % n];
    }
    return in;
  }

  /** Returns the JVM's results, once the device has given the same. */
  static long[] check(
      Adapter device, Class<?> owner, String name, long[] in, Object... workspaces) {
    long[] actual = run(device, CompiledKernel.compile(owner, name, workspaces), in);
    long[] expected = callDirectly(owner, name, in, workspaces);
    List<String> differences = new ArrayList<>();
    for (int lane = 0; lane < expected.length && differences.size() < 10; lane++) {
      if (actual[lane] != expected[lane]) {
        differences.add(
            "case %d of (%x, %x, %x): %x, not %x"
                .formatted(
                    in[4 * lane],
                    in[4 * lane + 1],
                    in[4 * lane + 2],
                    in[4 * lane + 3],
                    actual[lane],
                    expected[lane]));
      }
    }
    assertThat(differences)
        .as("%s.%s on %s", owner.getSimpleName(), name, device.facts().name())
        .isEmpty();
    assertThat(Arrays.stream(expected).distinct().count()).as("distinct results").isGreaterThan(2);
    return expected;
  }

  static long[] run(Adapter device, CompiledKernel kernel, long[] in) {
    return run(device, kernel, in, in.length / 4);
  }

  static long[] run(Adapter device, CompiledKernel kernel, long[] in, int lanes) {
    long[] out = blank(lanes);
    try (Session session = device.open()) {
      int program = session.load(kernel.image());
      int input = session.allocate(Kind.LONG, in.length);
      int output = session.allocate(Kind.LONG, out.length);
      session.execute(
          List.of(
              new Command.Write(input, 0, in, 0, in.length),
              new Command.Write(output, 0, blank(lanes), 0, out.length),
              new Command.Launch(program, out.length, List.of(input, output)),
              new Command.Read(output, 0, out, 0, out.length)));
    }
    return out;
  }

  private static long[] blank(int lanes) {
    long[] out = new long[lanes];
    Arrays.fill(out, THREW);
    return out;
  }

  static long[] callDirectly(Class<?> owner, String name, long[] in, Object[] workspaces) {
    Method method =
        Arrays.stream(owner.getDeclaredMethods())
            .filter(each -> each.getName().equals(name))
            .findFirst()
            .orElseThrow();
    method.setAccessible(true);
    long[] out = blank(in.length / 4);
    Object[] arguments = new Object[workspaces.length + 3];
    System.arraycopy(workspaces, 0, arguments, 1, workspaces.length);
    arguments[arguments.length - 2] = in;
    arguments[arguments.length - 1] = out;
    for (int lane = 0; lane < out.length; lane++) {
      arguments[0] = lane;
      try {
        method.invoke(null, arguments);
      } catch (InvocationTargetException thrownByLane) {
        assertThat(thrownByLane.getCause()).isNotInstanceOf(LinkageError.class);
      } catch (IllegalAccessException e) {
        throw new LinkageError(name, e);
      }
    }
    return out;
  }
}
