package dev.manyplay.internal.search;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Steps one {@link Search} on the host: it selects batches while earlier ones are evaluated, and
 * backs them up in order.
 *
 * <p>Which batch is selected after which is backed up follows from the settings alone. Selecting
 * changes no visit, value or proof, so giving up on the batches that are out leaves the result of a
 * search whose budget ended before them.
 */
final class Pipeline {
  /** Leaves selected between looks at the clock. */
  private static final int STRIDE = 16;

  private static final long POLL_NANOS = 2_000_000;

  /** A low guess at the speed of growing the tree's array, page faults included. */
  private static final int NANOS_PER_WORD = 4;

  private record Out(LeafBatch batch, LeafEvaluator.@Nullable Call call) {}

  private final HostTree host;
  private final SearchConfig config;
  private final LeafEvaluator evaluator;
  private final long deadline;
  private final BooleanSupplier stopped;
  private final Deque<Out> out = new ArrayDeque<>();
  private final Deque<LeafBatch> idle = new ArrayDeque<>();
  private final int inherited;
  private int leaves;
  private long ordered;
  private long spent;
  private long waitedNanos;

  Pipeline(
      HostTree host,
      SearchConfig config,
      LeafEvaluator evaluator,
      long startNanos,
      BooleanSupplier stopped) {
    this.host = host;
    this.config = config;
    this.evaluator = evaluator;
    this.deadline = startNanos + config.nanos;
    this.stopped = stopped;
    inherited = host.tree().visits(host.tree().root);
  }

  /** Searches until the budget is spent or the root is proven, and leaves nothing pending. */
  void run() {
    long start = System.nanoTime();
    try {
      while (!host.search().isDecided() && !expired()) {
        boolean goOn = (out.size() < config.depth() && mayOrder()) ? order() : receive();
        if (!goOn) {
          break;
        }
      }
    } finally {
      for (Out abandoned : out) {
        if (abandoned.call != null) {
          abandoned.call.cancel();
        }
        abandoned.batch.abandon(host.tree());
      }
    }
    evaluator.searchEnded(spent, start);
    shortenProof();
  }

  /** A step costs as much of the budget as a first leaf. */
  private void shortenProof() {
    int cost = config.rolloutsPerLeaf(0);
    while (host.search().mayShorten() && config.budget() - spent >= cost && !expired()) {
      int steps = (int) Math.min(STRIDE, (config.budget() - spent) / cost);
      if (!reserve(steps)) {
        break;
      }
      spent += (long) cost * host.shorten(steps);
    }
  }

  long rollouts() {
    return spent;
  }

  /** Returns the leaves selected, those given up included. */
  int leaves() {
    return leaves;
  }

  long waitedNanos() {
    return waitedNanos;
  }

  int inherited() {
    return inherited;
  }

  private long rolloutsLeft() {
    return config.budget() - ordered;
  }

  private boolean mayOrder() {
    return rolloutsLeft() > 0
        && leaves <= SearchConfig.MOST_LEAVES
        && inherited + leaves < Integer.MAX_VALUE - (1 << 17)
        && (out.isEmpty() || !host.search().needsAllScores());
  }

  /** Selects and submits a batch; returns false if time ran out. */
  private boolean order() {
    int size = inherited + leaves;
    int each = (int) Math.min(config.rolloutsPerLeaf(size), rolloutsLeft());
    int leavesLeft = (int) Math.min((rolloutsLeft() - 1) / each + 1, Integer.MAX_VALUE);
    int count =
        (int) Math.min(Math.min(config.width(size), host.admit(leavesLeft)), rolloutsLeft() / each);
    if (!reserve(count)) {
      return false;
    }
    LeafBatch batch = idle.poll();
    if (batch == null || batch.capacity < count) {
      batch = host.newBatch(Integer.highestOneBit(2 * count - 1));
    }
    batch.clear(each);
    while (batch.selected() < count) {
      if (expired()) {
        batch.abandon(host.tree());
        return false;
      }
      host.select(batch, leaves + batch.selected(), Math.min(STRIDE, count - batch.selected()));
    }
    leaves += count;
    ordered += (long) count * each;
    out.add(new Out(batch, batch.asked() == 0 ? null : submit(batch)));
    return true;
  }

  /** An evaluator may do all its work in this call, and that is no cost of the tree's. */
  private LeafEvaluator.Call submit(LeafBatch batch) {
    long start = System.nanoTime();
    LeafEvaluator.Call call = evaluator.submit(List.of(batch));
    waitedNanos += System.nanoTime() - start;
    return call;
  }

  /** Makes room for all that the leaves out and to come can add, unless that would be late. */
  private boolean reserve(int count) {
    long nodes = count;
    for (Out pending : out) {
      nodes += pending.batch.selected();
    }
    nodes *= host.shape.nodesPerLeaf();
    long growthNanos = (long) host.growthFor(nodes) * NANOS_PER_WORD;
    if (config.nanos > 0 && growthNanos > Math.max(POLL_NANOS / 4, deadline - System.nanoTime())) {
      return false;
    }
    host.reserve(nodes);
    return true;
  }

  /** Backs up the oldest batch; returns false if there is none or time ran out. */
  private boolean receive() {
    Out oldest = out.peek();
    if (oldest == null) {
      return false;
    }
    if (oldest.call != null && !await(oldest.call)) {
      return false;
    }
    out.remove();
    oldest.batch.backUp(host.search());
    spent += (long) oldest.batch.selected() * oldest.batch.rolloutsEach;
    idle.add(oldest.batch);
    return true;
  }

  private boolean await(LeafEvaluator.Call call) {
    long start = System.nanoTime();
    boolean scored = call.await(patience());
    while (!scored && !expired()) {
      scored = call.await(patience());
    }
    waitedNanos += System.nanoTime() - start;
    return scored;
  }

  private long patience() {
    long left = config.nanos > 0 ? deadline - System.nanoTime() : POLL_NANOS;
    return Math.max(0, Math.min(left, POLL_NANOS));
  }

  private boolean expired() {
    if (Thread.currentThread().isInterrupted()) {
      throw Waits.interrupted();
    }
    return stopped.getAsBoolean() || (config.nanos > 0 && System.nanoTime() - deadline >= 0);
  }
}
