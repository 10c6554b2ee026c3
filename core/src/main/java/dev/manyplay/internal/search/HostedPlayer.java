package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.search.Evaluator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A match's player that searches on the host, in many games at once. Thread-safe. */
public final class HostedPlayer {
  /** A move, and the leaves that it took. */
  public record Choice(int move, int leaves) {}

  private static final int WARM_UP_ROLLOUTS = 2000;

  private final SearchConfig config;
  private final GameKernel kernel;
  private final LeafEvaluator evaluator;
  private final Queue<HostTree> trees = new ConcurrentLinkedQueue<>();
  private final Consumer<Game> warmUp;
  private boolean warm;

  /** Players that are given the same {@code turn} never call their evaluators at once. */
  public HostedPlayer(
      EngineCore core, Meter meter, SearchConfig settings, long seed, Game position, Object turn) {
    config = settings.with(next -> next.seed = seed);
    kernel = HostTree.kernel(config, position);
    LeafEvaluator own = evaluator(core, meter, config, kernel, position, turn);
    evaluator = own.gainsFromMerging() ? new MergingEvaluator(own) : own;
    SearchConfig untimed = config.with(next -> next.nanos = 0);
    untimed.rollouts = config.evaluator == null ? WARM_UP_ROLLOUTS : 16;
    warmUp =
        start -> choose(untimed, evaluator(core, meter, untimed, kernel, start, turn), start, 0);
  }

  static LeafEvaluator evaluator(
      EngineCore core,
      Meter meter,
      SearchConfig config,
      GameKernel kernel,
      Game position,
      Object turn) {
    core.scheduler().admit(kernel.image().problems(), meter);
    if (config.model != null) {
      return new NetworkEvaluator(core, meter, config.model, config.nanos > 0);
    }
    if (config.rollsOutInTree()) {
      return new InTreeRollouts(meter);
    }
    Evaluator own = config.evaluator;
    Supplier<LeafEvaluator> rollouts =
        () -> new RolloutEvaluator(core, meter, config, kernel, position);
    return own == null
        ? rollouts.get()
        : new UserEvaluator(own, kernel, position.players(), turn, rollouts);
  }

  /** Searches a position afresh, with the streams of this key. */
  public Choice choose(Game position, long key) {
    if (config.nanos > 0) {
      warmUp(position);
    }
    return choose(config, evaluator, position, key);
  }

  /**
   * Searches once off the clock, so that a timed player is not rated by moves that the JVM covered.
   */
  private synchronized void warmUp(Game position) {
    if (!warm) {
      warmUp.accept(position);
      warm = true;
    }
  }

  private Choice choose(SearchConfig budget, LeafEvaluator scorer, Game position, long key) {
    long start = System.nanoTime();
    HostTree host = trees.poll();
    host = host == null ? new HostTree(config, kernel) : host;
    host.clear();
    host.plant(position, key);
    new Pipeline(host, budget, scorer, start, () -> false).run();
    Tree tree = host.tree();
    Choice choice = new Choice(tree.move(host.search().choice()), tree.visits(tree.root));
    trees.add(host);
    return choice;
  }
}
