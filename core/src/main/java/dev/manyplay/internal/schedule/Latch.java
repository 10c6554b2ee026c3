package dev.manyplay.internal.schedule;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A signal to one waiting thread, which spins briefly before it parks: waking a parked thread takes
 * about as long as a GPU's whole round trip.
 */
final class Latch {
  /** On one or two cores a spinning thread only keeps the other from its work. */
  static final long SPIN_NANOS = Runtime.getRuntime().availableProcessors() > 2 ? 200_000 : 0;

  static final long FOREVER = Long.MAX_VALUE;

  private volatile boolean open;
  private volatile @Nullable Thread parked;

  boolean isOpen() {
    return open;
  }

  void open() {
    open = true;
    LockSupport.unpark(parked);
  }

  void shut() {
    open = false;
  }

  /** Returns whether the latch opened; if not, the time ran out or the thread is interrupted. */
  boolean await(long spinNanos, long timeoutNanos) {
    long start = System.nanoTime();
    while (!open && System.nanoTime() - start < Math.min(spinNanos, timeoutNanos)) {
      Thread.onSpinWait();
    }
    if (!open) {
      parked = Thread.currentThread();
      while (!open && !Thread.currentThread().isInterrupted()) {
        long left = timeoutNanos - (System.nanoTime() - start);
        if (left <= 0) {
          break;
        } else if (timeoutNanos == FOREVER) {
          LockSupport.park(this);
        } else {
          LockSupport.parkNanos(this, left);
        }
      }
      parked = null;
    }
    return open;
  }
}
