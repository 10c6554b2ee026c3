package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.Timings;

/**
 * Holds a device's times against the host's, since launches are sized from them. Apple silicon
 * counts ticks of 42 ns as nanoseconds, and rusticl says that every command took one.
 *
 * <p>Waiting makes any one list slower on the host's clock. So the device's is believed for good
 * once it has accounted for a fair share of some list, which a far too slow clock never does.
 */
final class DeviceClock {
  private static final int LEAST_SHARE = 8;
  private static final int SHORTEST_KERNEL_NANOS = 10;

  private boolean proven;

  /** Returns the times to report for a list that took {@code wall} on the host's clock. */
  Timings check(Timings reported, boolean launched, long wall) {
    long total = reported.kernelNanos() + reported.transferNanos();
    boolean possible =
        total <= 2 * wall && (!launched || reported.kernelNanos() >= SHORTEST_KERNEL_NANOS);
    proven |= possible && total >= wall / LEAST_SHARE;
    if (proven && possible) {
      return reported;
    }
    return launched ? new Timings(wall, 0) : new Timings(0, wall);
  }
}
