package dev.manyplay.internal.search;

import dev.manyplay.internal.device.Threads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Lets many searches share one evaluator. While it is busy their batches wait, and then go
 * together. The searches' own threads do the sending. Thread-safe.
 */
final class MergingEvaluator implements LeafEvaluator {
  /** One call runs while the next stands ready. */
  private static final int MOST_CALLS = 2;

  private final LeafEvaluator evaluator;
  private final Queue<Ticket> waiting = new ConcurrentLinkedQueue<>();
  private final ReentrantLock sending = new ReentrantLock();
  private final Deque<Call> calls = new ArrayDeque<>();

  MergingEvaluator(LeafEvaluator evaluator) {
    this.evaluator = evaluator;
  }

  @Override
  public Call submit(List<LeafBatch> batches) {
    Ticket ticket = new Ticket(batches);
    waiting.add(ticket);
    if (sending.tryLock()) {
      try {
        sendIfIdle();
      } finally {
        sending.unlock();
      }
    }
    return ticket;
  }

  /** Returns the oldest call if the evaluator is still busy, and else sends all that waits. */
  private @Nullable Call sendIfIdle() {
    calls.removeIf(call -> settles(call, 0));
    if (calls.size() >= MOST_CALLS) {
      return calls.peek();
    }
    Map<Integer, List<Ticket>> byRollouts = new TreeMap<>();
    for (Ticket ticket = waiting.poll(); ticket != null; ticket = waiting.poll()) {
      int rollouts = ticket.batches.get(0).rolloutsEach;
      byRollouts.computeIfAbsent(rollouts, unused -> new ArrayList<>()).add(ticket);
    }
    for (List<Ticket> tickets : byRollouts.values()) {
      Call call = send(tickets.stream().flatMap(ticket -> ticket.batches.stream()).toList());
      calls.add(call);
      tickets.forEach(ticket -> ticket.call = call);
    }
    return null;
  }

  private Call send(List<LeafBatch> batches) {
    try {
      return evaluator.submit(batches);
    } catch (RuntimeException | Error failure) {
      return new Failed(failure);
    }
  }

  /** A call's failure is for the searches that are in it, which get it from their own wait. */
  private static boolean settles(Call call, long nanos) {
    try {
      return call.await(nanos);
    } catch (RuntimeException | Error failure) {
      return true;
    }
  }

  private record Failed(Throwable failure) implements Call {
    @Override
    public boolean await(long nanos) {
      throw Threads.unchecked(failure);
    }

    @Override
    public void cancel() {}
  }

  private final class Ticket implements Call {
    final List<LeafBatch> batches;
    volatile @Nullable Call call;

    Ticket(List<LeafBatch> batches) {
      this.batches = batches;
    }

    @Override
    public boolean await(long nanos) {
      long end = System.nanoTime() + nanos;
      Call own = call;
      while (own == null) {
        if (!helpSend(end)) {
          return false;
        }
        own = call;
      }
      return own.await(Math.max(0, end - System.nanoTime()));
    }

    private boolean helpSend(long end) {
      if (!Waits.tryLock(sending, end - System.nanoTime())) {
        return false;
      }
      Call ahead;
      try {
        ahead = call == null ? sendIfIdle() : null;
      } finally {
        sending.unlock();
      }
      return ahead == null || settles(ahead, Math.max(0, end - System.nanoTime()));
    }

    /** A call that has gone out serves other searches too, so it runs on. */
    @Override
    public void cancel() {
      waiting.remove(this);
    }
  }
}
