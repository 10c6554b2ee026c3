package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.tree.Algorithm;
import dev.manyplay.internal.tree.Search;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Searcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.jspecify.annotations.Nullable;

/** The searcher of the public API. */
public final class TreeSearcher implements Searcher {
  private static final int LONGEST_LINE = 256;

  /** A search as it was asked for. */
  private static final class Order {
    final long startNanos = System.nanoTime();
    final AtomicBoolean stopped = new AtomicBoolean();
    final Game position;
    final int[] movesSince;

    Order(Game position, int[] movesSince) {
      this.position = States.copy(position);
      this.movesSince = movesSince;
    }
  }

  private final EngineCore core;
  private final SearchConfig config;
  private final IntArrayList played = new IntArrayList();
  private final ReentrantLock searching = new ReentrantLock(true);
  private volatile @Nullable Order latest;

  // Guarded by the lock.
  private @Nullable HostTree kept;
  private long generation;

  public TreeSearcher(EngineCore core, SearchConfig strategy) {
    this.core = core;
    config = strategy.checked();
    if (config.algorithm == Algorithm.RANDOM) {
      throw new IllegalArgumentException("random plays matches only; search with uct or gumbel");
    }
  }

  @Override
  public SearchResult search(Game position) {
    return carryOut(order(position));
  }

  @Override
  public CompletableFuture<SearchResult> start(Game position) {
    Order order = order(position);
    CompletableFuture<SearchResult> future = new CompletableFuture<>();
    core.inBackground(future, () -> carryOut(order));
    return future;
  }

  @Override
  public void stop() {
    Order order = latest;
    if (order != null) {
      order.stopped.set(true);
    }
  }

  @Override
  public synchronized void played(int move) {
    played.add(move);
  }

  private synchronized Order order(Game position) {
    if (position.isOver()) {
      throw new IllegalArgumentException("the game is over, so there is no move to search for");
    }
    if (position.player() == Game.CHANCE) {
      throw new IllegalArgumentException("chance is to move; play its move, and then search");
    }
    Order order = new Order(position, played.toArray());
    played.clear();
    latest = order;
    return order;
  }

  private SearchResult carryOut(Order order) {
    Waits.lock(searching);
    try {
      GameKernel kernel = HostTree.kernel(config, order.position);
      HostTree host = kept;
      // A search that throws may leave its tree half changed.
      kept = null;
      if (host == null || !host.kernel.equals(kernel)) {
        host = new HostTree(config, kernel);
        generation = 0;
      } else if (config.algorithm != Algorithm.POLICY
          && host.follow(order.movesSince, order.position)) {
        generation++;
      } else {
        host.clear();
        generation = 0;
      }
      host.plant(order.position, generation);
      Meter meter = core.scheduler().newMeter();
      LeafEvaluator evaluator =
          HostedPlayer.evaluator(core, meter, config, kernel, order.position, order);
      Pipeline pipeline =
          new Pipeline(host, config, evaluator, order.startNanos, order.stopped::get);
      pipeline.run();
      kept = host;
      return result(host.search(), pipeline, meter);
    } finally {
      searching.unlock();
    }
  }

  /** Where only the root has been evaluated, as by a policy, the network's estimate stands in. */
  private static float valueOf(Tree tree, int choice) {
    boolean rootOnly = tree.visits(choice) == 0 && tree.visits(tree.root) > 0;
    return tree.shape.network && rootOnly ? tree.estimate(tree.root) : tree.value(choice);
  }

  private static SearchResult result(Search search, Pipeline pipeline, Meter meter) {
    Tree tree = search.tree;
    int choice = search.choice();
    List<SearchResult.Move> moves = new ArrayList<>();
    for (int node = tree.firstChild(tree.root); node != Tree.NONE; node = tree.sibling(node)) {
      moves.add(
          new SearchResult.Move(
              tree.move(node), tree.visits(node), tree.value(node), tree.proven(node)));
    }
    moves.sort(
        Comparator.comparing((SearchResult.Move move) -> move.move() != tree.move(choice))
            .thenComparingLong(move -> -move.visits())
            .thenComparingInt(SearchResult.Move::move));
    List<Integer> line = new ArrayList<>();
    int node = choice;
    do {
      line.add(tree.move(node));
      node = tree.bestChild(node);
    } while (node != Tree.NONE && line.size() < LONGEST_LINE);
    return new SearchResult(
        tree.move(choice),
        valueOf(tree, choice),
        tree.proven(tree.root),
        pipeline.rollouts(),
        pipeline.inherited(),
        moves,
        line,
        SearchConfig.VERSION,
        meter.report());
  }
}
