package dev.manyplay.internal.search;

import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;

/** Waits that an interrupt ends as it ends any call of an engine. */
final class Waits {
  private Waits() {}

  static void lock(Lock lock) {
    try {
      lock.lockInterruptibly();
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  static boolean tryLock(Lock lock, long nanos) {
    try {
      return lock.tryLock(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  /** Leaves the thread interrupted, and returns what to throw. */
  static CancellationException interrupted() {
    Thread.currentThread().interrupt();
    return new CancellationException("the search was interrupted");
  }
}
