package dev.manyplay.internal.check;

import dev.manyplay.internal.device.Threads;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Runs a user's code on the host, where nothing limits its loops. */
final class Watchdog {
  private Watchdog() {}

  /**
   * Returns whether the work got done. If its count of steps stands still for too long, {@code
   * onStuck} gets its stack, before an interrupt can move it on. Java cannot stop a thread, so a
   * daemon thread may then stay behind.
   */
  static boolean run(
      Runnable work, LongSupplier steps, Duration patience, Consumer<Throwable> onStuck) {
    FutureTask<Boolean> task = new FutureTask<>(work, true);
    Thread thread = Threads.daemon("check", task);
    thread.start();
    try {
      long seen = -1;
      while (!finishes(task, patience)) {
        if (steps.getAsLong() == seen) {
          TimeoutException stuck = new TimeoutException();
          stuck.setStackTrace(thread.getStackTrace());
          onStuck.accept(stuck);
          return false;
        }
        seen = steps.getAsLong();
      }
      thread.join();
      return true;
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
