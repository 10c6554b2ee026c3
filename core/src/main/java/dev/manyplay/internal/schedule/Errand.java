package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.Threads;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Work for one particular device, and the caller's wait for it. */
final class Errand implements Step {
  final Consumer<OpenDevice> work;

  /** The session that it needs; see {@link Station#epoch}. */
  final int epoch;

  /** What the meter credits to the device; negative for work that is not timed. */
  final long units;

  /** The job that it prepares for, if any. */
  final @Nullable Standing standing;

  volatile boolean withdrawn;
  long start;

  private final Meter meter;
  private final Latch latch = new Latch();
  private volatile @Nullable Throwable failure;

  Errand(
      Consumer<OpenDevice> work, int epoch, Meter meter, long units, @Nullable Standing standing) {
    this.work = work;
    this.epoch = epoch;
    this.meter = meter;
    this.units = units;
    this.standing = standing;
  }

  /** Ends the wait, unless it has ended already. */
  synchronized void finish(@Nullable Throwable thrown) {
    if (!latch.isOpen()) {
      failure = thrown;
      withdrawn = thrown != null;
      latch.open();
    }
  }

  void await() {
    if (!latch.await(Latch.SPIN_NANOS, Latch.FOREVER)) {
      finish(new CancellationException("the calling thread was interrupted"));
    }
    Throwable thrown = failure;
    if (thrown != null) {
      throw Threads.unchecked(thrown);
    }
  }

  @Override
  public Meter meter() {
    return meter;
  }

  @Override
  public double nanosLeft(long now) {
    return now - start;
  }
}
