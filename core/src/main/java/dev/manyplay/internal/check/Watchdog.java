package dev.manyplay.internal.check;

import dev.manyplay.internal.device.Threads;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;

/** Runs a user's code on the host, where nothing limits its loops. */
final class Watchdog {
  private Watchdog() {}

  /**
   * Returns once the work is done. If its count of steps stands still for too long, it throws with
   * the work's stack; Java cannot stop a thread, so a daemon thread then stays behind.
   */
  static void run(Runnable work, LongSupplier steps, Duration patience) throws TimeoutException {
    FutureTask<Boolean> task = new FutureTask<>(work, true);
    Thread thread = Threads.daemon("check", task);
    thread.start();
    try {
      long seen = -1;
      while (!finishes(task, patience)) {
        if (steps.getAsLong() == seen) {
          TimeoutException stuck = new TimeoutException();
          stuck.setStackTrace(thread.getStackTrace());
          throw stuck;
        }
        seen = steps.getAsLong();
      }
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the check was interrupted");
    } finally {
      task.cancel(true);
    }
  }

  private static boolean finishes(FutureTask<Boolean> task, Duration time)
      throws InterruptedException {
    try {
      return task.get(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException notYet) {
      return false;
    } catch (ExecutionException e) {
      throw new IllegalStateException("the check failed: " + e.getCause(), e.getCause());
    }
  }
}
