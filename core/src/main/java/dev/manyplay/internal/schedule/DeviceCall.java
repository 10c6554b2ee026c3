package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.Threads;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Work for one particular device, and the caller's wait for it. */
final class DeviceCall implements DeviceTask {
  /** Takes one turn, and returns whether it needs another. */
  final Predicate<ManagedDevice> work;

  /** The session that it needs; see {@link DeviceState#epoch}. */
  final int epoch;

  /** What the meter credits to the device; negative for work that is not timed. */
  final long units;

  /** The job that it prepares for, if any. */
  final @Nullable DeviceProfile profile;

  volatile boolean withdrawn;
  long start;

  /** Over all its turns; where the device has no clock, their whole time. */
  long kernelNanos;

  private final Meter meter;
  private final Latch latch = new Latch();
  private volatile @Nullable Throwable failure;

  DeviceCall(
      Predicate<ManagedDevice> work,
      int epoch,
      Meter meter,
      long units,
      @Nullable DeviceProfile profile) {
    this.work = work;
    this.epoch = epoch;
    this.meter = meter;
    this.units = units;
    this.profile = profile;
  }

  /** Returns a call of one turn that is not timed. */
  static DeviceCall once(
      Consumer<ManagedDevice> work, int epoch, Meter meter, @Nullable DeviceProfile profile) {
    Predicate<ManagedDevice> turn =
        device -> {
          work.accept(device);
          return false;
        };
    return new DeviceCall(turn, epoch, meter, -1, profile);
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
    await(0);
  }

  void await(long leastSpinNanos) {
    if (!latch.await(Math.max(leastSpinNanos, Latch.SPIN_NANOS), Latch.FOREVER)) {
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
