package dev.manyplay.internal.learn;

import dev.manyplay.internal.device.Threads;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Stores checkpoints on a thread of its own. Of those that come during a write, it keeps the
 * newest.
 */
final class CheckpointWriter implements Closeable {
  @FunctionalInterface
  interface Store {
    void store(Checkpoint checkpoint) throws IOException;
  }

  private final Store store;
  private final Thread thread = Threads.daemon("checkpoints", this::work);
  private @Nullable Checkpoint waiting;
  private @Nullable Throwable failure;
  private boolean started;
  private boolean closed;

  CheckpointWriter(Store store) {
    this.store = store;
  }

  /** Returns at once. It throws if an earlier write failed, and still tries this one. */
  synchronized void submit(Checkpoint checkpoint) throws IOException {
    if (closed) {
      throw new IllegalStateException("the run's folder is closed");
    }
    waiting = checkpoint;
    if (!started) {
      thread.start();
      started = true;
    }
    notifyAll();
    reportFailure();
  }

  /** Waits for the last write, even if interrupted. */
  @Override
  public void close() throws IOException {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    Threads.join(thread, () -> false);
    reportFailure();
  }

  private synchronized void reportFailure() throws IOException {
    Throwable thrown = failure;
    failure = null;
    if (thrown instanceof IOException e) {
      throw e;
    } else if (thrown != null) {
      throw Threads.unchecked(thrown);
    }
  }

  private void work() {
    for (Checkpoint next = take(); next != null; next = take()) {
      try {
        store.store(next);
      } catch (IOException | RuntimeException | Error e) {
        synchronized (this) {
          failure = e;
        }
      }
    }
  }

  private synchronized @Nullable Checkpoint take() {
    while (waiting == null && !closed) {
      try {
        wait();
      } catch (InterruptedException ignored) {
        // Only closing ends this thread, or later checkpoints would be dropped unnoticed.
      }
    }
    Checkpoint next = waiting;
    waiting = null;
    return next;
  }
}
