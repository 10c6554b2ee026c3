package dev.manyplay.internal.device;

import java.util.concurrent.TimeUnit;

/** Waiting while cleaning up, which an interrupt must not cut short. */
public final class Threads {
  private Threads() {}

  /** Returns whether the thread ended in time, and keeps the caller's interrupt status. */
  public static boolean join(Thread thread, long millis) {
    boolean interrupted = Thread.interrupted();
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    while (thread.isAlive() && deadline - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return !thread.isAlive();
  }
}
