package dev.manyplay.internal.search;

import dev.manyplay.internal.schedule.RunningJob;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Scoring by a job of the scheduler. */
final class JobCall implements LeafEvaluator.Call {
  private final RunningJob running;
  private final Runnable copyScores;

  /** Merged searches all wait for the call, and a job takes one waiter at a time. */
  private final Lock waiting = new ReentrantLock();

  private volatile boolean scored;

  /**
   * @param copyScores gives the batches the results of the finished job
   */
  JobCall(RunningJob running, Runnable copyScores) {
    this.running = running;
    this.copyScores = copyScores;
  }

  @Override
  public boolean await(long nanos) {
    long end = System.nanoTime() + nanos;
    if (scored || !Waits.tryLock(waiting, nanos)) {
      return scored;
    }
    try {
      if (!scored && running.await(Math.max(0, end - System.nanoTime()))) {
        copyScores.run();
        scored = true;
      }
      return scored;
    } finally {
      waiting.unlock();
    }
  }

  @Override
  public void cancel() {
    running.cancel();
  }
}
