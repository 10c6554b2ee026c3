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

  /** On one or two cores a late wake-up means that others need the core. */
  private static final boolean SPARE_CORES = Runtime.getRuntime().availableProcessors() > 2;

  /** By how much naps overrun here. Under some sandboxes each takes a millisecond. */
  private static volatile long oversleep;

  private PollBackoff() {}

  /** Returns when it is time for the next look, or at once if the thread is interrupted. */
  static void pause(long elapsed, long expected) {
    long nap = isTooCloseToSleep(elapsed, expected, oversleep) ? 0 : napNanos(elapsed, expected);
    if (nap == 0) {
      Thread.onSpinWait();
    } else if (!COARSE_TIMER) {
      long start = System.nanoTime();
      LockSupport.parkNanos(nap);
      long over = Math.min(System.nanoTime() - start - nap, LONGEST_NAP_NANOS);
      // It follows slowly, so that one busy moment does not start the spinning.
      long usual = oversleep;
      oversleep = SPARE_CORES ? usual + (over - usual) / 16 : 0;
    } else {
      try {
        Thread.sleep(1);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Returns whether sleeps are coarse, and one would end after the wait. The last that is allowed
   * ends early, so that an expectation which includes an oversleep corrects itself.
   */
  static boolean isTooCloseToSleep(long elapsed, long expected, long overrun) {
    return overrun > SPIN_NANOS
        && expected - elapsed < overrun * 3 / 2
        && elapsed - expected < overrun;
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
