package dev.manyplay.internal.engine;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.schedule.Scheduler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an engine gives the algorithms that run on it. Thread-safe. */
public final class EngineCore implements AutoCloseable {
  private final Scheduler scheduler;
  private final int hostThreads;
  private final HostThreads threads;
  private volatile @Nullable Cluster cluster;

  public EngineCore(Scheduler scheduler, int hostThreads) {
    this.scheduler = scheduler;
    this.hostThreads = hostThreads;
    threads = new HostThreads(hostThreads);
  }

  public static EngineCore open(
      Selection selection, String backend, DeviceSettings settings, Policy policy) {
    List<Adapter> found = Selection.discover(selection.needsDrivers() ? backend : "jvm", settings);
    Scheduler scheduler =
        new Scheduler(
            selection.choose(found),
            found.get(found.size() - 1),
            policy.with(
                next -> {
                  next.jvmRival = selection.mode() == Selection.Mode.BEST;
                  next.devicesRequired = selection.requiresDevices();
                }));
    return new EngineCore(scheduler, settings.hostThreads());
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  /** Sends batches, matches, self-play and swarms to a cluster, which closes with this engine. */
  public void attach(Cluster executors) {
    cluster = executors;
  }

  public @Nullable Cluster cluster() {
    return cluster;
  }

  public int hostThreads() {
    return hostThreads;
  }

  /**
   * Does parts 0 to {@code parts - 1} on up to {@link #hostThreads} threads, the caller's among
   * them, and waits for all. Throws what the lowest failing part threw.
   */
  public void inParallel(int parts, IntConsumer part) {
    threads.inParallel(parts, part);
  }

  /** Completes a future with blocking work. Cancelling the future interrupts the work. */
  public <T> void inBackground(CompletableFuture<T> future, Supplier<T> work) {
    threads.inBackground(future, work);
  }

  @Override
  public void close() {
    threads.cancelAll();
    scheduler.close();
    threads.join();
    Cluster attached = cluster;
    if (attached != null) {
      attached.close();
    }
  }
}
