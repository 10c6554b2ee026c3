package dev.manyplay.benchmarks;

import dev.manyplay.devices.SampleKernels;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.discovery.Discovery;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Measures what a session adds to a kernel on the first OpenCL device, in and out of process. */
public final class DriverBenchmark {
  private DriverBenchmark() {}

  public static void main(String[] arguments) {
    for (boolean isolate : new boolean[] {false, true}) {
      DeviceSettings settings = new DeviceSettings(TestDevices.cacheFolder(), 1, isolate);
      long started = System.nanoTime();
      Adapter adapter = Discovery.discover("opencl", settings).get(0);
      long found = System.nanoTime();
      try (Session session = adapter.open()) {
        System.out.printf(
            "%s, %s: discovery %.0f ms, opening %.0f ms%n",
            adapter.facts().name(),
            adapter.facts().isolated() ? "isolated" : "in process",
            (found - started) / 1e6,
            (System.nanoTime() - found) / 1e6);
        long[] turns = {1};
        List<Command> commands = SampleKernels.churning(session, turns, new long[256]);
        roundTrips(session, commands, 10_000, 0);
        System.out.printf(
            "  round trip %.1f us, or %.1f us after 2 ms idle%n",
            roundTrips(session, commands, 3000, 0), roundTrips(session, commands, 150, 2_000_000));
        turns[0] = 1_000_000;
        double nanosPerTurn = session.execute(commands).kernelNanos() / 1e6;
        for (int millis : new int[] {2, 40}) {
          turns[0] = (long) (millis * 1e6 / nanosPerTurn);
          launches(session, commands, millis);
        }
      }
    }
  }

  /** Returns the median in microseconds. */
  private static double roundTrips(
      Session session, List<Command> commands, int count, long idleNanos) {
    long[] nanos = new long[count];
    for (int i = 0; i < count; i++) {
      LockSupport.parkNanos(idleNanos);
      long started = System.nanoTime();
      session.execute(commands);
      nanos[i] = System.nanoTime() - started;
    }
    Arrays.sort(nanos);
    return nanos[count / 2] / 1e3;
  }

  private static void launches(Session session, List<Command> commands, int millis) {
    session.execute(commands);
    int count = 1000 / millis;
    long kernelNanos = 0;
    long cpu = cpuNanos();
    long started = System.nanoTime();
    for (int i = 0; i < count; i++) {
      kernelNanos += session.execute(commands).kernelNanos();
    }
    double wall = (double) (System.nanoTime() - started);
    System.out.printf(
        "  launches of %d ms: device busy %.2f%%, %.0f us lost a launch, %.1f%% of a core%n",
        millis,
        100 * kernelNanos / wall,
        (wall - kernelNanos) / count / 1e3,
        100 * (cpuNanos() - cpu) / wall);
  }

  /** Adds up all threads of this process and its workers. */
  private static long cpuNanos() {
    ProcessHandle self = ProcessHandle.current();
    return Stream.concat(Stream.of(self), self.descendants())
        .mapToLong(process -> process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos())
        .sum();
  }
}
