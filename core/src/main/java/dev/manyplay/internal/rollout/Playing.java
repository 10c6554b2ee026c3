package dev.manyplay.internal.rollout;

import dev.manyplay.internal.schedule.Running;

/** A batch on its way. */
public final class Playing {
  private final RolloutJob job;
  private final Running running;

  Playing(RolloutJob job, Running running) {
    this.job = job;
    this.running = running;
  }

  public Running running() {
    return running;
  }

  /** Waits as {@link Running#await()} does, and returns the totals. */
  public Totals await() {
    running.await();
    return job.accumulator.finish();
  }
}
