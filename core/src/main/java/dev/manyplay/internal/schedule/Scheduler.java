package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceFacts;
import java.util.List;
import java.util.function.Predicate;

/** Runs jobs and pinned work on a set of devices, and survives their failures. Thread-safe. */
public final class Scheduler implements AutoCloseable {
  public Scheduler(List<Adapter> chosen, Adapter jvm, Policy policy) {}

  /** Returns the chosen devices. */
  public List<DeviceFacts> devices() {
    throw new UnsupportedOperationException("SCHEDULER");
  }

  public Meter newMeter() {
    throw new UnsupportedOperationException("SCHEDULER");
  }

  /** Runs a job to its end. Throws CancellationException on an interrupt or on closing. */
  public void run(Job job, Meter meter) {
    throw new UnsupportedOperationException("SCHEDULER");
  }

  /** Prepares every device for a job and waits for all. Failures go to the meter. */
  public void prepare(Job job, Meter meter) {
    throw new UnsupportedOperationException("SCHEDULER");
  }

  /** Pins the largest working device that is acceptable, or else the JVM. */
  public Pin pin(Predicate<DeviceFacts> acceptable) {
    throw new UnsupportedOperationException("SCHEDULER");
  }

  @Override
  public void close() {}
}
