package dev.manyplay.internal.device.opencl;

import java.io.File;
import java.util.concurrent.locks.LockSupport;

/**
 * Spaces out the looks at a device that cannot wake its waiter. It spins through a short wait and
 * sleeps through a long one, most lightly around the time that the wait is expected to end.
 */
final class PollBackoff {
  /** Windows parks in steps of 15 ms, but the JVM makes a sleep good to 1 ms. */
  private static final boolean COARSE_TIMER = File.separatorChar == '\\';

  private static final long SPIN_NANOS = COARSE_TIMER ? 1_000_000 : 200_000;
  private static final long SHORTEST_NAP_NANOS = 20_000;
  private static final long LONGEST_NAP_NANOS = 2_000_000;

  private PollBackoff() {}

  /** Returns when it is time for the next look, or at once if the thread is interrupted. */
  static void pause(long elapsed, long expected) {
    long nap = napNanos(elapsed, expected);
    if (nap == 0) {
      Thread.onSpinWait();
    } else if (!COARSE_TIMER) {
      LockSupport.parkNanos(nap);
    } else {
      try {
        Thread.sleep(1);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Returns 0 for a spin. However wrong the expectation, a nap is at most a 16th of the wait so
   * far, or as long as the spin that it replaces.
   */
  static long napNanos(long elapsed, long expected) {
    if (elapsed < SPIN_NANOS && expected < 4 * SPIN_NANOS) {
      return 0;
    }
    long nap = Math.min(Math.abs(expected - elapsed) / 4, Math.max(SPIN_NANOS, elapsed / 16));
    if (elapsed > expected) {
      nap = Math.min(nap, elapsed / 32);
    }
    return Math.max(SHORTEST_NAP_NANOS, Math.min(nap, LONGEST_NAP_NANOS));
  }
}
