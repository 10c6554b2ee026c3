package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.Threads;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A job that has been started. One thread may wait for it, and any may cancel it. */
public final class RunningJob {
  final Job job;
  final Meter meter;
  final UnitTracker tracker;

  /** By device. */
  final DeviceProfile[] profiles;

  /** Whether the stand-by JVM takes part although a chosen device works. */
  boolean jvmInvited;

  final boolean jvmOnly;

  /** Whether its caller has a deadline, so that the stand-by JVM helps wherever it can. */
  boolean urgent;

  private final Dispatcher dispatcher;
  private final Latch latch = new Latch();
  private final Object commits = new Object();
  private volatile @Nullable Throwable failure;

  RunningJob(Dispatcher dispatcher, Job job, Meter meter, DeviceProfile[] profiles) {
    this.dispatcher = dispatcher;
    this.job = job;
    jvmOnly = !job.problems().isEmpty();
    this.meter = meter;
    this.profiles = profiles;
    tracker = new UnitTracker(job.units(), profiles.length);
  }

  public boolean isDone() {
    return latch.isOpen();
  }

  /** Ends the job if it has not ended. Nothing is committed after this returns. */
  public void cancel() {
    cancel("the work was cancelled");
  }

  /**
   * Waits for the end, and throws what the job failed with.
   *
   * @throws CancellationException if it was cancelled, as it is by an interrupt of this thread
   */
  public void await() {
    await(Latch.FOREVER);
  }

  /** As {@link #await()}, but returns false, with the job still running, when the time is up. */
  public boolean await(long timeoutNanos) {
    if (!latch.await(Latch.SPIN_NANOS, timeoutNanos)) {
      if (!Thread.currentThread().isInterrupted()) {
        return false;
      }
      cancel("the calling thread was interrupted");
    }
    Throwable thrown = failure;
    if (thrown != null) {
      throw Threads.unchecked(thrown);
    }
    return true;
  }

  /** An urgent job is always balanced, since a device's equal part may outlast the deadline. */
  boolean isDealt(Policy policy) {
    return policy.roundRobin && !urgent;
  }

  private void cancel(String why) {
    synchronized (commits) {
      dispatcher.abort(this, new CancellationException(why));
    }
  }

  void commit(Shard shard) {
    synchronized (commits) {
      if (!isDone()) {
        shard.commit();
      }
    }
  }

  void revoke(int device) {
    synchronized (commits) {
      if (!isDone()) {
        job.revoke(device);
      }
    }
  }

  void finish(@Nullable Throwable thrown) {
    failure = thrown;
    latch.open();
  }
}
