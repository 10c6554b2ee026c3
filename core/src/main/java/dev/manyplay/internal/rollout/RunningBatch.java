package dev.manyplay.internal.rollout;

import dev.manyplay.internal.schedule.RunningJob;

/** A batch on its way. */
public final class RunningBatch {
  private final RolloutJob job;
  private final RunningJob running;

  RunningBatch(RolloutJob job, RunningJob running) {
    this.job = job;
    this.running = running;
  }

  public RunningJob running() {
    return running;
  }

  /** Waits as {@link RunningJob#await()} does, and returns the totals. */
  public Totals await() {
    running.await();
    return job.accumulator.finish();
  }
}
