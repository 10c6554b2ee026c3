package dev.manyplay.internal.device.jvm;

import dev.manyplay.internal.device.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Threads that help their owner through a range. The owner never waits for one to wake, so a short
 * launch costs no more than running it alone. Only the owner calls these methods.
 */
final class LanePool implements AutoCloseable {
  /** Long enough to bridge the gap between two launches of a search. */
  private static final long SPIN_NANOS = 50_000;

  private static final int CHUNKS_PER_THREAD = 16;

  interface LaneRange {
    void run(int thread, int from, int to);
  }

  private final int size;
  private final List<Thread> helpers = new ArrayList<>();
  private volatile @Nullable Round round;
  private volatile boolean closed;

  LanePool(int size) {
    this.size = size;
  }

  void share(int count, LaneRange task) {
    Round current = new Round(count, Math.max(1, count / (size * CHUNKS_PER_THREAD)), task);
    round = current;
    int wanted = Math.min(size, current.chunks) - 1;
    while (helpers.size() < wanted) {
      int index = helpers.size() + 1;
      Thread helper = Threads.daemon("jvm-" + index, () -> help(index));
      helpers.add(helper);
      helper.start();
    }
    for (int i = 0; i < wanted; i++) {
      LockSupport.unpark(helpers.get(i));
    }
    current.work(0);
    boolean interrupted = false;
    for (long idleSince = System.nanoTime(); current.unfinished.get() > 0; ) {
      interrupted |= Thread.interrupted();
      pause(idleSince);
    }
    round = null;
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    Throwable failure = current.failure;
    if (failure != null) {
      throw Threads.unchecked(failure);
    }
  }

  private void help(int index) {
    long idleSince = System.nanoTime();
    while (!closed) {
      Round current = round;
      if (current != null && current.work(index)) {
        idleSince = System.nanoTime();
      } else {
        pause(idleSince);
      }
    }
  }

  private static void pause(long idleSince) {
    if (System.nanoTime() - idleSince < SPIN_NANOS) {
      Thread.onSpinWait();
    } else {
      LockSupport.park();
    }
  }

  @Override
  public void close() {
    closed = true;
    for (Thread helper : helpers) {
      LockSupport.unpark(helper);
      Threads.join(helper, () -> false);
    }
  }

  private static final class Round {
    private final Thread owner = Thread.currentThread();
    private final AtomicInteger next = new AtomicInteger();
    private final int count;
    private final int chunk;
    private final LaneRange task;
    final int chunks;
    final AtomicInteger unfinished;
    volatile @Nullable Throwable failure;

    Round(int count, int chunk, LaneRange task) {
      this.count = count;
      this.chunk = chunk;
      this.task = task;
      this.chunks = (int) (((long) count + chunk - 1) / chunk);
      this.unfinished = new AtomicInteger(chunks);
    }

    /** Runs chunks until none is left, and returns whether there was any. */
    boolean work(int thread) {
      int done = 0;
      int index;
      while (next.get() < chunks && (index = next.getAndIncrement()) < chunks) {
        int from = index * chunk;
        try {
          task.run(thread, from, from + Math.min(chunk, count - from));
        } catch (RuntimeException | Error e) {
          failure = e;
        }
        done++;
      }
      if (done > 0 && unfinished.addAndGet(-done) == 0 && thread != 0) {
        LockSupport.unpark(owner);
      }
      return done > 0;
    }
  }
}
