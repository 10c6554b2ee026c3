package dev.manyplay.internal.device;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Starting and ending the library's threads, and passing exceptions between them. */
public final class Threads {
  private static final long JOIN_MILLIS = 20;

  private Threads() {}

  /** Returns an unstarted thread that does not keep the process alive. */
  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, "manyplay-" + name);
    thread.setDaemon(true);
    return thread;
  }

  /** Waits for another thread to end, keeping an interrupt for later. */
  public static void join(Thread thread, BooleanSupplier giveUp) {
    boolean interrupted = false;
    while (!thread.equals(Thread.currentThread()) && thread.isAlive() && !giveUp.getAsBoolean()) {
      try {
        thread.join(JOIN_MILLIS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns whether the thread ended in time, and keeps the caller's interrupt status. */
  public static boolean join(Thread thread, long millis) {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    join(thread, () -> System.nanoTime() - deadline >= 0);
    return !thread.isAlive();
  }

  /** Throws an error, and returns anything else in a form that can be thrown. */
  public static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException same ? same : new IllegalStateException(thrown);
  }
}
