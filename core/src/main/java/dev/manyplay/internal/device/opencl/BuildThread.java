package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Threads;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Runs a driver's compiler on a thread of its own. The compiler recurses deeper than a Java
 * thread's stack allows, which would end the process, and its caller could not be interrupted.
 */
final class BuildThread {
  private static final long STACK_BYTES = 64L << 20;
  private static final long EXIT_WAIT_MILLIS = 1000;

  private @Nullable FutureTask<ProgramBuilder.Built> abandoned;

  ProgramBuilder.Built run(Callable<ProgramBuilder.Built> build) {
    FutureTask<ProgramBuilder.Built> task = new FutureTask<>(build);
    Thread thread = new Thread(null, task, "manyplay-opencl-build", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get();
    } catch (InterruptedException e) {
      abandoned = task;
      Thread.currentThread().interrupt();
      throw new DeviceException(
          DeviceException.Reason.HUNG, "interrupted while the driver was compiling", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException thrown) {
        throw thrown;
      }
      throw new DeviceException(DeviceException.Reason.LOST, "a build threw " + e.getCause(), e);
    } finally {
      Threads.join(thread, abandoned == null ? EXIT_WAIT_MILLIS : 0);
    }
  }

  /** Returns whether a build was left running. */
  boolean busy() {
    return abandoned != null;
  }

  /** Blocks until a build that was left running has ended, and drops what it made. */
  void release() {
    try {
      if (abandoned != null) {
        abandoned.get().release();
      }
    } catch (ExecutionException failedBuild) {
      // It has released its own objects.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
