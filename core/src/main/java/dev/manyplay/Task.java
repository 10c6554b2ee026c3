package dev.manyplay;

import dev.manyplay.internal.schedule.Meter;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Work that an engine does in the background. {@link #cancel} stops it after the launches in
 * flight. Any thread may call any method. Dependent actions never run on a device's thread, so they
 * may call the engine.
 */
public final class Task<T> extends CompletableFuture<T> {
  private final Meter meter;

  Task(Meter meter) {
    this.meter = meter;
    meter.keepSpans();
  }

  /** Returns the part done, from 0 to 1. It can fall when a device's work is done again. */
  public double progress() {
    return isDone() && !isCompletedExceptionally() ? 1 : meter.progress();
  }

  /** Returns the pieces of work that devices have finished so far, up to the first 4,096. */
  public List<Report.Span> timeline() {
    return meter.spans();
  }
}
