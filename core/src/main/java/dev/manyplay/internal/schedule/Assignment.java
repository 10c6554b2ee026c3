package dev.manyplay.internal.schedule;

import org.jspecify.annotations.Nullable;

/** A range of a job's units, given to one device. Guarded by the dispatcher. */
final class Assignment implements DeviceTask {
  /** What it is for. */
  enum Purpose {
    PREPARE,
    WORK,

    /** A run whose results are dropped, which measures a device without holding up any job. */
    CALIBRATE
  }

  final Purpose purpose;
  final RunningJob running;
  final DeviceState state;
  final long from;
  final long count;

  /** How its units divide into launches that go to the device together. */
  final long[] launches;

  final long start;

  /** Two assignments that begin at the same unit race, and the first to end is committed. */
  @Nullable Assignment rival;

  /** Whether this is, or has been, the later assignment of a race. */
  boolean challenger;

  boolean committing;

  /** Whether its units have gone to another device, or are not needed any more. */
  volatile boolean withdrawn;

  // The run so far and its time. Only the device's thread touches them.
  @Nullable Shard shard;
  long nanos;

  Assignment(
      Purpose purpose, RunningJob running, DeviceState state, long from, long count, long start) {
    this(purpose, running, state, from, new long[] {count}, start);
  }

  Assignment(
      Purpose purpose,
      RunningJob running,
      DeviceState state,
      long from,
      long[] launches,
      long start) {
    this.purpose = purpose;
    this.running = running;
    this.state = state;
    this.from = from;
    this.launches = launches;
    long units = 0;
    for (long launch : launches) {
      units += launch;
    }
    count = units;
    this.start = start;
  }

  long end() {
    return from + count;
  }

  DeviceProfile profile() {
    return running.profiles[state.index];
  }

  /** Returns how long the run should take; 0 if the device has not been measured. */
  double expectedNanos() {
    LaunchSizer sizer = profile().sizer;
    return sizer.known() && count > 0 ? launches.length * sizer.nanos(count / launches.length) : 0;
  }

  @Override
  public Meter meter() {
    return running.meter;
  }

  @Override
  public double nanosLeft(long now) {
    // Something overdue is taken to need as long again as it is late.
    return Math.abs(expectedNanos() - (now - start)) + (purpose == Purpose.PREPARE ? 1e9 : 0);
  }
}
