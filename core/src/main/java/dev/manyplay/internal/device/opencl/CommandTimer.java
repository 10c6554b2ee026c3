package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.Timings;
import java.util.List;

/**
 * How long lists of commands of one shape take.
 *
 * <p>Reading the device's clock doubles a short round trip on NVIDIA's driver. So a short list that
 * repeats is timed only now and then, and in between reports the last times measured. Each launch
 * has an event, so a list of many short launches counts as short too.
 */
final class CommandTimer {
  private static final long SHORT_NANOS = 400_000;
  private static final int UNTIMED_RUN = 15;

  /** A list with more launches is long enough to pay for their events. */
  private static final int MOST_LAUNCHES = 12;

  private final boolean hasLaunch;
  private final long shortNanos;
  private Timings measured = new Timings(0, 0);
  private long measuredWall;
  private long lastWall;
  private int untimedLeft;

  CommandTimer(int launches) {
    hasLaunch = launches > 0;
    shortNanos = SHORT_NANOS * Math.max(1, Math.min(MOST_LAUNCHES, launches));
  }

  /** Returns a number that two lists share if they launch and copy the same amounts. */
  static long shape(List<Command> commands) {
    long shape = 0;
    for (Command command : commands) {
      long part = 0;
      if (command instanceof Command.Launch launch) {
        part = (launch.kernel() + 3L) << 32 | launch.lanes();
      } else if (command instanceof Command.Write write) {
        part = 1L << 32 | write.count();
      } else if (command instanceof Command.Read read) {
        part = 2L << 32 | read.count();
      }
      shape = (shape + part) * 0x9E3779B97F4A7C15L;
    }
    return shape;
  }

  boolean wantsTiming() {
    return untimedLeft == 0;
  }

  /** Returns 0 if nothing is known. */
  long expectedNanos() {
    return lastWall;
  }

  Timings timed(Timings timings, long wall) {
    measured = timings;
    measuredWall = wall;
    lastWall = wall;
    untimedLeft = wall < shortNanos ? UNTIMED_RUN : 0;
    return timings;
  }

  /** Time beyond that of the measured list can only be the kernel's, if there is one. */
  Timings untimed(long wall) {
    lastWall = wall;
    untimedLeft = wall < shortNanos ? untimedLeft - 1 : 0;
    if (!hasLaunch) {
      return new Timings(0, Math.min(measured.transferNanos(), wall));
    }
    long kernel = Math.min(wall, measured.kernelNanos() + Math.max(0, wall - measuredWall));
    return new Timings(kernel, Math.min(measured.transferNanos(), wall - kernel));
  }
}
