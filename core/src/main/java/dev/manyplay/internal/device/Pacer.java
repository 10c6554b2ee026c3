package dev.manyplay.internal.device;

import java.util.concurrent.locks.LockSupport;

/**
 * Spaces out the looks at something that cannot wake its waiter: it spins through a short wait and
 * sleeps through a long one, most lightly around the time that the last wait took. One thread.
 */
public final class Pacer {
  private static final long SPIN_NANOS = 1000L * Integer.getInteger("manyplay.spinMicros", 150);
  private static final long SHORTEST_NAP_NANOS = 30_000;
  private static final long LONGEST_NAP_NANOS = 2_000_000;

  private long started;
  private long expected;

  public void start() {
    started = System.nanoTime();
  }

  /** Returns when it is time for the next look, or at once if the thread is interrupted. */
  public void pause() {
    long nap = napNanos(System.nanoTime() - started, expected);
    if (nap == 0) {
      Thread.onSpinWait();
    } else {
      LockSupport.parkNanos(nap);
    }
  }

  public void finish() {
    expected = System.nanoTime() - started;
  }

  /** Returns 0 for a spin. A long nap is at most a 24th of the wait so far. */
  static long napNanos(long elapsed, long expected) {
    if (elapsed < SPIN_NANOS) {
      return 0;
    }
    long nap = Math.min(Math.abs(expected - elapsed) / 4, elapsed / 24);
    return Math.max(SHORTEST_NAP_NANOS, Math.min(nap, LONGEST_NAP_NANOS));
  }
}
