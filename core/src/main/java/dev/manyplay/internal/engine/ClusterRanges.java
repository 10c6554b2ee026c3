package dev.manyplay.internal.engine;

import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.schedule.Meter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts numbered units into ranges for a cluster's tasks, and gives their results out in order. The
 * cluster decides where each runs. One thread at a time.
 */
public final class ClusterRanges<I, O> implements AutoCloseable {
  /** Long enough to hide the cost of a task, and short enough for a journal or a stopping test. */
  private static final double TASK_SECONDS = 2;

  /** Tasks shrink to this towards the end, so that all executors finish together. */
  private static final double LAST_TASK_SECONDS = 0.15;

  private static final int MOST_GROWTH = 32;

  /** Bounds the results, for each slot, that wait behind a slow task. */
  private static final int MOST_HELD = 16;

  /** How some work is cut. */
  public interface Plan<I> {
    /** Returns the fewest units that keep an executor of so many lanes busy. */
    long least(int lanes);

    /** Returns the units of the range that begins here, at least 1 and about as wanted. */
    default long fit(long from, long wanted) {
      return wanted;
    }

    I input(long from, long count);
  }

  public record Done<O>(long from, long count, O value) {}

  private record Range<O>(long from, long count, CompletableFuture<Cluster.Reply<O>> reply) {}

  private final Cluster cluster;
  private final Cluster.Sent<I, O> sent;
  private final Plan<I> plan;
  private final Meter meter;
  private final long first;
  private final long end;
  private final Deque<Range<O>> unread = new ArrayDeque<>();
  private final List<Range<O>> running = new ArrayList<>();
  private final Semaphore replies = new Semaphore(0);

  /** Units a second in each executor's latest task. */
  private final Map<String, Double> speeds = new HashMap<>();

  private final Set<String> contributors = new HashSet<>();
  private Cluster.Capacity capacity;
  private long largestDone;
  private long next;
  private boolean discredited;

  public ClusterRanges(
      Cluster cluster,
      Cluster.Work<I, O> work,
      @Nullable Game position,
      Plan<I> plan,
      long first,
      long end,
      Meter meter) {
    this.cluster = cluster;
    this.plan = plan;
    this.meter = meter;
    this.first = first;
    this.end = end;
    next = first;
    capacity = cluster.capacity();
    sent = cluster.send(work, position);
    meter.touch();
  }

  public boolean hasEnded() {
    return discredited || (next == end && unread.isEmpty());
  }

  /** Returns whether a device that had a part in the results has since given wrong answers. */
  public boolean isDiscredited() {
    return discredited;
  }

  /** Gives out all ranges, and returns false if they are discredited and must be done again. */
  public boolean drain(Consumer<Done<O>> reader) {
    while (!hasEnded()) {
      Done<O> done = poll(Long.MAX_VALUE);
      if (done != null) {
        reader.accept(done);
      }
    }
    return !discredited;
  }

  /**
   * Keeps the cluster busy, and returns the next range if it has ended, or is the next to end in
   * this time.
   */
  public @Nullable Done<O> poll(long millis) {
    replies.drainPermits();
    refill();
    Range<O> head = unread.peek();
    if (head == null || discredited) {
      return null;
    }
    if (!head.reply.isDone()) {
      try {
        if (!replies.tryAcquire(millis, TimeUnit.MILLISECONDS) || !head.reply.isDone()) {
          return null;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("the calling thread was interrupted");
      }
    }
    Cluster.Reply<O> reply = await(unread.remove().reply);
    O value = reply.value();
    credit(reply);
    return discredited ? null : new Done<>(head.from, head.count, value);
  }

  /** Waits for a task, and throws what kept it from answering. */
  public static <T> T await(CompletableFuture<T> reply) {
    try {
      return reply.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the calling thread was interrupted");
    } catch (ExecutionException e) {
      throw Threads.unchecked(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private void credit(Cluster.Reply<O> reply) {
    Report report = reply.report();
    meter.ranOn(reply.executor(), report, 1);
    for (Report.Failure failure : report.failures()) {
      discredited |=
          failure.kind().equals("wrong-answer")
              && contributors.contains(reply.executor() + failure.device());
    }
    if (discredited) {
      meter.revokeExecutors();
    }
    report.devices().stream()
        .filter(share -> share.work() > 0)
        .forEach(share -> contributors.add(reply.executor() + share.id()));
  }

  /** Keeps a task waiting for each slot, so that none idles while the next job is submitted. */
  private void refill() {
    running.removeIf(this::measured);
    while (next < end
        && running.size() <= capacity.slots()
        && unread.size() < MOST_HELD * capacity.slots()) {
      capacity = cluster.capacity();
      long wanted = size();
      List<I> inputs = new ArrayList<>();
      List<Long> borders = new ArrayList<>(List.of(next));
      while (next < end && inputs.size() < capacity.slots()) {
        long count = plan.fit(next, Math.min(wanted, end - next));
        inputs.add(plan.input(next, count));
        next += count;
        borders.add(next);
      }
      List<CompletableFuture<Cluster.Reply<O>>> started = sent.start(inputs);
      for (int i = 0; i < started.size(); i++) {
        long from = borders.get(i);
        Range<O> range = new Range<>(from, borders.get(i + 1) - from, started.get(i));
        CompletableFuture<?> unused = range.reply.whenComplete((one, other) -> replies.release());
        unread.add(range);
        running.add(range);
      }
    }
  }

  private boolean measured(Range<O> range) {
    if (!range.reply.isDone()) {
      return false;
    }
    if (!range.reply.isCompletedExceptionally()) {
      Cluster.Reply<O> reply = range.reply.join();
      speeds.put(reply.executor(), (double) range.count / Math.max(1e-4, reply.report().seconds()));
      largestDone = Math.max(largestDone, range.count);
    }
    return true;
  }

  /** Any task may land on the slowest executor, so that one sets the size. */
  private long size() {
    long least =
        Math.min(plan.least(capacity.lanes()), (end - first - 1) / capacity.executors() + 1);
    if (speeds.isEmpty()) {
      return least;
    }
    double speed = Collections.min(speeds.values());
    double last = Math.max((double) (end - next) / 2 / capacity.slots(), speed * LAST_TASK_SECONDS);
    double usual = Math.min(speed * TASK_SECONDS, (double) largestDone * MOST_GROWTH);
    return Math.max(least, (long) Math.min(usual, last));
  }

  @Override
  public void close() {
    sent.close();
  }
}
