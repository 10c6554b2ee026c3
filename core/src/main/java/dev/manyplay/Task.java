package dev.manyplay;

import dev.manyplay.internal.schedule.Meter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;

/**
 * Work that an engine does in the background. {@link #cancel} stops it after the launches in
 * flight. Any thread may call any method. Dependent actions never run on a device's thread, so they
 * may call the engine.
 */
public final class Task<T> extends CompletableFuture<T> {
  private final Meter meter;
  private final DoubleSupplier progress;

  Task(Meter meter, DoubleSupplier progress) {
    this.meter = meter;
    this.progress = progress;
    meter.keepSpans();
  }

  /** Returns the part done, from 0 to 1. It can fall when a device's work is done again. */
  public double progress() {
    return isDone() && !isCompletedExceptionally() ? 1 : progress.getAsDouble();
  }

  /**
   * Returns the pieces of work that devices have finished so far, up to the first 4,096. A training
   * or a balance study has none; their results have reports.
   */
  public List<Report.Span> timeline() {
    return meter.spans();
  }
}
