package dev.manyplay.internal.engine;

import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.internal.schedule.Meter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Other processes, the executors, each with an engine of its own. Work, inputs and results travel
 * as object graphs. Thread-safe.
 */
public interface Cluster extends AutoCloseable {
  /**
   * What can run now.
   *
   * @param slots the tasks that run at once, on all executors
   * @param lanes that fill the smallest executor
   */
  record Capacity(int executors, int slots, int lanes) {}

  /** What an executor does in each task. It may do so twice, and in several tasks at once. */
  interface Work<I, O> {
    O run(I input, Site site);
  }

  /** What a task runs on. */
  interface Site {
    EngineCore core();

    Meter meter();

    /**
     * Sends each of these other tasks of a {@link Sent#runTogether} its message, and returns
     * theirs. They must name this task in turn, and the same tasks each time.
     */
    int[][] exchange(int[] neighbours, int[][] messages);
  }

  /** A task's answer. */
  interface Reply<O> {
    String executor();

    Report report();

    /** Returns the result, or throws what the work threw. */
    O value();
  }

  /** Work that executors can fetch. Closing it cancels its tasks. One thread at a time. */
  interface Sent<I, O> extends AutoCloseable {
    /** Starts a task for each input. The task of a lost executor runs on another. */
    List<CompletableFuture<Reply<O>>> start(List<I> inputs);

    /**
     * Runs a task for each input, all at the same time, and waits.
     *
     * @throws LostTasks if one failed or could not start, which ends all
     */
    List<Reply<O>> runTogether(List<I> inputs);

    @Override
    void close();
  }

  /** Tasks ended by no fault of their work, so another attempt may succeed. */
  final class LostTasks extends IllegalStateException {
    private static final long serialVersionUID = 1;

    public LostTasks(String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }

  /** Returns at least one executor, even while there is none. */
  Capacity capacity();

  /**
   * Sends work, with the classes that it needs.
   *
   * @param position of its game, whose rules executors then hold against this process's
   */
  <I, O> Sent<I, O> send(Work<I, O> work, @Nullable Game position);

  @Override
  void close();
}
