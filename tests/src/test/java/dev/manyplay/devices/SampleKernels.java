package dev.manyplay.devices;

import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.Atomics;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.Terminates;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Small kernels that between them use every part of a session. */
@Terminates
public final class SampleKernels {
  private static final long[] PRIMES = {2, 3, 5, 7, 11, 13, 17, 19};
  private static final Map<String, KernelImage> IMAGES = new ConcurrentHashMap<>();

  private SampleKernels() {}

  public static KernelImage image(String name) {
    return IMAGES.computeIfAbsent(
        name,
        method ->
            method.equals("sift")
                ? CompiledKernel.compile(SampleKernels.class, method, new Sieve()).image()
                : CompiledKernel.compile(SampleKernels.class, method).image());
  }

  /** Reads a table and a length, counts its lanes, and throws on a zero input. */
  @Kernel
  public static void scale(int lane, int[] input, long[] output, @FaultFlag int[] status) {
    int share = 1000 / input[lane];
    output[lane] = PRIMES[lane & 7] * input.length + share;
    Atomics.add(status, 1, 1);
  }

  /** Keeps the highest input, and gives each lane the highest that it found. */
  @Kernel
  public static void highest(int lane, int[] values, int[] highest) {
    values[lane] = Atomics.max(highest, 0, values[lane]);
  }

  /** Takes as long as {@code turns[0]} says. */
  @Kernel
  public static void churn(int lane, long[] turns, long[] output) {
    long state = lane + 1L;
    for (long left = turns[0]; left > 0; left--) {
      state = (state ^ (state >>> 29)) * 0x2545F4914F6CDD1DL;
    }
    output[lane] = state;
  }

  /** More than any device keeps in a lane's private memory. */
  public static final class Sieve {
    final int[] marks = new int[5000];
  }

  @Kernel
  public static void sift(int lane, Sieve sieve, int[] output) {
    for (int i = 0; i < sieve.marks.length; i++) {
      sieve.marks[i] = i * lane;
    }
    int sum = 0;
    for (int i = lane; i < sieve.marks.length; i += 97) {
      sum += sieve.marks[i];
    }
    output[lane] = sum;
  }

  @Kernel
  public static void halve(int lane, float[] values) {
    values[lane] *= 0.5f;
  }

  @Kernel
  public static void widen(int lane, double[] values) {
    values[lane] += 1;
  }

  /** Returns what {@link #churn} gives on the calling thread. */
  public static long[] churned(int lanes, long turns) {
    long[] output = new long[lanes];
    for (int lane = 0; lane < lanes; lane++) {
      churn(lane, new long[] {turns}, output);
    }
    return output;
  }

  /** Readies {@link #churn} on a session; running the commands fills {@code output}. */
  public static List<Command> churning(Session session, long[] turns, long[] output) {
    int kernel = session.load(image("churn"));
    int in = session.allocate(Kind.LONG, 1);
    int out = session.allocate(Kind.LONG, output.length);
    return List.of(
        new Command.Write(in, 0, turns, 0, 1),
        new Command.Launch(kernel, output.length, List.of(in, out)),
        new Command.Read(out, 0, output, 0, output.length));
  }

  public static long[] churnOn(Session session, int lanes, long turns) {
    long[] output = new long[lanes];
    session.execute(churning(session, new long[] {turns}, output));
    return output;
  }
}
