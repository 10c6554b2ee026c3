package dev.manyplay.internal.engine;

import dev.manyplay.internal.device.Threads;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** An engine's threads for background calls and for host work. They start on demand. */
@SuppressWarnings("CollectionUndefinedEquality") // Futures are told apart by identity.
final class HostThreads {
  /** Background calls beyond this many wait their turn. */
  private static final int MOST_CALLS = 32;

  private static final long IDLE_SECONDS = 10;

  private final Set<Thread> started = ConcurrentHashMap.newKeySet();
  private final Set<CompletableFuture<?>> unfinished = ConcurrentHashMap.newKeySet();
  private final int hostThreads;
  private final ThreadPoolExecutor calls;
  private final ThreadPoolExecutor helpers;

  HostThreads(int hostThreads) {
    this.hostThreads = hostThreads;
    calls = pool("call", MOST_CALLS);
    helpers = pool("host", Math.max(1, hostThreads - 1));
  }

  <T> void inBackground(CompletableFuture<T> future, Supplier<T> work) {
    unfinished.add(future);
    Future<?> running;
    try {
      running = calls.submit(() -> complete(future, work));
    } catch (RejectedExecutionException e) {
      unfinished.remove(future);
      throw new IllegalStateException("the engine is closed", e);
    }
    CompletableFuture<T> unused =
        future.whenComplete(
            (result, failure) -> {
              if (unfinished.remove(future)) {
                running.cancel(true);
              }
            });
  }

  private <T> void complete(CompletableFuture<T> future, Supplier<T> work) {
    try {
      T result = work.get();
      if (unfinished.remove(future)) {
        future.complete(result);
      }
    } catch (Throwable e) {
      if (unfinished.remove(future)) {
        future.completeExceptionally(e);
      }
    }
  }

  void inParallel(int parts, IntConsumer part) {
    AtomicInteger next = new AtomicInteger();
    Semaphore done = new Semaphore(0);
    Throwable[] failures = new Throwable[parts];
    Runnable drain =
        () -> {
          for (int i = next.getAndIncrement(); i < parts; i = next.getAndIncrement()) {
            try {
              part.accept(i);
            } catch (Throwable e) {
              failures[i] = e;
            }
            done.release();
          }
        };
    try {
      for (int helper = 1; helper < Math.min(parts, hostThreads); helper++) {
        helpers.execute(drain);
      }
    } catch (RejectedExecutionException closed) {
      // The caller does every part itself.
    }
    drain.run();
    done.acquireUninterruptibly(parts);
    for (Throwable failure : failures) {
      if (failure != null) {
        throw Threads.unchecked(failure);
      }
    }
  }

  void cancelAll() {
    calls.shutdown();
    helpers.shutdown();
    unfinished.forEach(future -> future.cancel(true));
  }

  /** Waits for the threads, unless a user's action on a task holds one for long. */
  void join() {
    long limit = System.nanoTime() + TimeUnit.SECONDS.toNanos(IDLE_SECONDS);
    started.forEach(thread -> Threads.join(thread, () -> System.nanoTime() - limit > 0));
  }

  private ThreadPoolExecutor pool(String name, int size) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size,
            size,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> {
              started.removeIf(old -> old.getState() == Thread.State.TERMINATED);
              Thread thread = Threads.daemon(name, work);
              started.add(thread);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
