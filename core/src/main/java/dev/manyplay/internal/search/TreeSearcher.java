package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.Shared;
import dev.manyplay.States;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.state.DeferredCopy;
import dev.manyplay.internal.tree.Algorithm;
import dev.manyplay.internal.tree.Search;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.search.Budget;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Searcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.jspecify.annotations.Nullable;

/** The searcher of the public API. */
public final class TreeSearcher implements Searcher {
  private static final int LONGEST_LINE = 256;

  /** Keeps the subtree small enough to copy in a part of the next search's time. */
  private static final int PONDERED_BUDGETS = 10;

  private static final int WARM_UP_ROLLOUTS = 16;

  /** The kernels that have had leaves scored. */
  private static final Set<GameKernel> WARM =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private static final AtomicBoolean REHEARSED = new AtomicBoolean();

  /** Stands in for a position while the classes that copy one load. */
  @SuppressWarnings("UnusedVariable") // Reflection reads them.
  private static final class Rehearsal {
    final Part part = new Part();
    @Shared int size;
    long word;
    int number;
    float share;
    boolean flag;
    @Nullable Algorithm constant;

    private static final class Part {
      final int[] cells = new int[1];
      final int count = cells.length;
    }
  }

  /** A class, because linking a lambda would cost the first call to start a millisecond. */
  private final class Background implements Supplier<SearchResult> {
    private final SearchRequest request;

    Background(SearchRequest request) {
      this.request = request;
    }

    @Override
    public SearchResult get() {
      return carryOut(request);
    }
  }

  private final EngineCore core;
  private final SearchConfig config;
  private final IntArrayList played = new IntArrayList();
  private final ReentrantLock searching = new ReentrantLock(true);
  private volatile @Nullable SearchRequest latest;
  private volatile List<List<Integer>> lines = List.of();

  // Guarded by the lock.
  private @Nullable HostTree kept;
  private long generation;
  private long searches;

  public TreeSearcher(EngineCore core, SearchConfig strategy) {
    this.core = core;
    config = strategy.checked();
    if (config.algorithm == Algorithm.RANDOM) {
      throw new IllegalArgumentException("random plays matches only; search with uct or gumbel");
    }
  }

  /** Returns a searcher whose first {@link #start} has no class of the library to load. */
  public static TreeSearcher readyToStart(EngineCore core, SearchConfig strategy) {
    TreeSearcher searcher = new TreeSearcher(core, strategy);
    core.scheduler().checkOpen();
    if (REHEARSED.compareAndSet(false, true)) {
      List<Class<?>> unused = List.of(SearchRequest.class, Background.class);
      core.inBackground(new CompletableFuture<>(), new DeferredCopy<>(new Rehearsal())::finish);
    }
    return searcher;
  }

  @Override
  public SearchResult search(Game position) {
    return carryOut(request(position, config, false));
  }

  @Override
  public SearchResult search(Game position, Budget budget) {
    return carryOut(request(position, withBudget(budget), false));
  }

  @Override
  public CompletableFuture<SearchResult> start(Game position) {
    return start(request(position, config, false));
  }

  @Override
  public CompletableFuture<SearchResult> start(Game position, Budget budget) {
    return start(request(position, withBudget(budget), false));
  }

  private CompletableFuture<SearchResult> start(SearchRequest request) {
    CompletableFuture<SearchResult> future = new CompletableFuture<>();
    core.inBackground(future, new Background(request));
    return future;
  }

  @Override
  public CompletableFuture<Void> ponder(Game position) {
    CompletableFuture<Void> future = new CompletableFuture<>();
    if (config.algorithm != Algorithm.UCT
        || !config.keepsTree()
        || position.isOver()
        || position.player() == Game.CHANCE
        || HostTree.shapeOf(config, position).open) {
      future.complete(null);
      return future;
    }
    SearchConfig longer =
        config.with(
            next -> {
              next.nanos *= PONDERED_BUDGETS;
              next.rollouts *= PONDERED_BUDGETS;
            });
    SearchRequest request = request(position, longer, true);
    core.inBackground(future, () -> ponder(request));
    return future;
  }

  @Override
  public List<List<Integer>> lines() {
    return lines;
  }

  @Override
  public void stop() {
    SearchRequest request = latest;
    if (request != null) {
      request.stopped = true;
    }
  }

  @Override
  public synchronized void played(int move) {
    played.add(move);
    SearchRequest request = latest;
    if (request != null && request.pondering) {
      request.stopped = true;
    }
  }

  private SearchConfig withBudget(Budget budget) {
    if (config.algorithm == Algorithm.POLICY) {
      throw new IllegalArgumentException("policy does not search, so it takes no budget");
    } else if (config.algorithm == Algorithm.GUMBEL && budget.rollouts().isEmpty()) {
      throw new IllegalArgumentException(
          "gumbel divides a known number of rollouts, so its budget must give one");
    }
    SearchConfig own = config.copy();
    own.nanos = budget.time().orElse(Duration.ZERO).toNanos();
    own.rollouts = budget.rollouts().orElse(0);
    return own.checked();
  }

  private static void checkHasChoice(Game position) {
    if (position.isOver()) {
      throw new IllegalArgumentException("the game is over, so there is no move to search for");
    }
    if (position.player() == Game.CHANCE) {
      throw new IllegalArgumentException("chance is to move; play its move, and then search");
    }
  }

  private synchronized SearchRequest request(Game position, SearchConfig own, boolean pondering) {
    checkHasChoice(position);
    SearchRequest before = latest;
    if (before != null && before.pondering) {
      before.stopped = true;
      if (before.claim()) {
        // It never began, so the tree is still at the position before its moves.
        played.addAllAtIndex(0, before.movesSince);
      }
    }
    SearchRequest request = new SearchRequest(position, own, played.toArray(), pondering);
    played.clear();
    latest = request;
    return request;
  }

  private @Nullable Void ponder(SearchRequest request) {
    Waits.lock(searching);
    try {
      if (request.claim()) {
        grow(request, core.scheduler().newMeter());
      }
      return null;
    } finally {
      searching.unlock();
    }
  }

  private SearchResult carryOut(SearchRequest request) {
    Waits.lock(searching);
    try {
      Meter meter = core.scheduler().newMeter();
      Pipeline pipeline = grow(request, meter);
      return result(Objects.requireNonNull(kept).search(), pipeline, meter);
    } finally {
      searching.unlock();
    }
  }

  private Pipeline grow(SearchRequest request, Meter meter) {
    Game position = request.position.finish();
    GameKernel kernel = HostTree.kernel(config, position);
    // Compiling the game makes its first search late anyway, and that should still find a move.
    boolean cold = request.config.nanos > 0 && config.evaluator == null && !WARM.contains(kernel);
    if (cold) {
      warmUp(request, kernel, position);
    }
    HostTree host = kept;
    // A search that throws may leave its tree half changed.
    kept = null;
    if (host == null || !host.kernel.equals(kernel)) {
      host = new HostTree(config, kernel);
      generation = 0;
    } else if (config.keepsTree() && host.follow(request.movesSince, position)) {
      generation++;
    } else {
      host.clear();
      generation = 0;
    }
    // A fixed seed must not make a player slip at every move, or open every game alike.
    host.plant(position, config.varies() ? hashAsSeen(position) + searches++ : generation);
    LeafEvaluator evaluator =
        HostedPlayer.evaluator(core, meter, request.config, kernel, position, request);
    long start = cold ? System.nanoTime() : request.startNanos;
    Pipeline pipeline = new Pipeline(host, request.config, evaluator, start, () -> request.stopped);
    pipeline.run();
    kept = host;
    if (pipeline.rollouts() > 0) {
      WARM.add(kernel);
    }
    return pipeline;
  }

  /** Loads all that a batch needs. The search has a deadline so that the JVM covers for a build. */
  private void warmUp(SearchRequest request, GameKernel kernel, Game position) {
    SearchConfig brief = config.copy();
    brief.nanos = Duration.ofDays(1).toNanos();
    brief.rollouts = WARM_UP_ROLLOUTS;
    HostTree host = new HostTree(config, kernel);
    host.plant(position, 0);
    Meter meter = core.scheduler().newMeter();
    LeafEvaluator evaluator = HostedPlayer.evaluator(core, meter, brief, kernel, position, request);
    Pipeline pipeline =
        new Pipeline(host, brief, evaluator, System.nanoTime(), () -> request.stopped);
    pipeline.run();
    if (pipeline.rollouts() > 0) {
      WARM.add(kernel);
    }
  }

  /** Hashes the position without what its player cannot see. */
  private static long hashAsSeen(Game position) {
    Game seen = States.copy(position);
    Simulator simulator = Simulator.onHost(seen);
    simulator.random.start(1);
    simulator.redraw(position.player());
    return States.hash(seen);
  }

  /** Where only the root has been evaluated, as by a policy, the network's estimate stands in. */
  private static float valueOf(Tree tree, int choice) {
    boolean rootOnly = tree.visits(choice) == 0 && tree.visits(tree.root) > 0;
    return tree.shape.network && rootOnly ? tree.estimate(tree.root) : tree.value(choice);
  }

  private SearchResult result(Search search, Pipeline pipeline, Meter meter) {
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
    int mover = tree.mover(choice);
    lines = moves.stream().map(one -> line(tree, tree.find(tree.root, one.move(), mover))).toList();
    return new SearchResult(
        tree.move(choice),
        valueOf(tree, choice),
        tree.proven(tree.root),
        pipeline.rollouts(),
        pipeline.inherited(),
        moves,
        lines.get(0),
        SearchConfig.VERSION,
        meter.report());
  }

  private static List<Integer> line(Tree tree, int first) {
    List<Integer> line = new ArrayList<>();
    for (int node = first;
        node != Tree.NONE && line.size() < LONGEST_LINE;
        node = tree.bestChild(node)) {
      line.add(tree.move(node));
    }
    return List.copyOf(line);
  }
}
