package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.state.DeferredCopy;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Measures what a timed search costs on an engine, and chooses its batching. Used once. */
public final class Fitter {
  private static final long TRIAL_NANOS = 25_000_000;
  private static final int LEAST_TRIALS = 8;
  private static final int MOST_TRIALS = 40;

  /** The JIT counts as done once this many trials in a row were no faster by a tenth. */
  private static final int STEADY_TRIALS = 4;

  private static final int MOST_SKIPPED_PLIES = 10_000;
  private static final int TIMED_WIDTH = 64;
  private static final int LEAST_REPEATS = 5;
  private static final int MOST_REPEATS = 200;
  private static final long REPEAT_NANOS = 20_000_000;
  private static final long LONGEST_BATCH_NANOS = 250_000_000;

  private final EngineCore core;
  private final SearchConfig config;
  private final DeferredCopy<Game> start;

  /** Checks the arguments, and copies the position. */
  public Fitter(EngineCore core, SearchConfig strategy, Game position) {
    if (strategy.nanos == 0) {
      throw new IllegalArgumentException(
          strategy + " has no time budget, so there is nothing to fit; give it one (time=20ms)");
    }
    if (position.isOver()) {
      throw new IllegalArgumentException("the game is over, so there is no search to measure");
    }
    this.core = core;
    config = strategy.checked();
    start = new DeferredCopy<>(position);
  }

  /** Returns the strategy with its rollouts for each leaf, its width and its depth all set. */
  public SearchConfig fit(Meter meter, DoubleConsumer progress) {
    Game position = firstChoice(start.finish());
    GameKernel kernel = HostTree.kernel(config, position);
    kernel.warmHost();
    HostTree host = new HostTree(config, kernel);
    // Without a deadline, a search waits for the devices to build.
    SearchConfig untimed = config.with(next -> next.nanos = 0);
    LeafEvaluator patient = HostedPlayer.evaluator(core, meter, untimed, kernel, position, this);
    evaluate(patient, batchOf(host, position, 1));
    progress.accept(0.3);

    LeafEvaluator evaluator = HostedPlayer.evaluator(core, meter, config, kernel, position, this);
    SearchCosts costs = new SearchCosts(leafNanos(host, position, evaluator));
    progress.accept(0.6);
    long longest = Math.min(LONGEST_BATCH_NANOS, config.nanos / SearchCosts.FEWEST_BATCHES);
    long largest = SearchCosts.MOST_WIDTH * (config.guided() ? 1L : SearchCosts.MOST_PER_LEAF);
    double nanos = 0;
    for (int rollouts = 1; rollouts <= largest && nanos <= longest; rollouts *= 2) {
      nanos = batchNanos(evaluator, batchOf(host, position, rollouts));
      costs.add(rollouts, nanos);
    }
    SearchCosts.Batching best = costs.best(config);
    return config.with(
        next -> {
          next.rolloutsPerLeaf = best.rolloutsPerLeaf();
          next.width = best.width();
          next.depth = best.depth();
        });
  }

  /** Plays past chance and forced moves, which cost a search nothing, short of the game's end. */
  private static Game firstChoice(Game start) {
    Game position = start;
    for (int ply = 0; ply < MOST_SKIPPED_PLIES; ply++) {
      Game after = States.copy(position);
      Simulator next = Simulator.onHost(after);
      next.random.start(ply);
      next.listSomeMoves();
      if (next.list.size() > 1 && next.player() != Game.CHANCE) {
        break;
      }
      next.play(next.list.move(next.list.pickIndex(next.random)));
      if (next.game.isOver()) {
        break;
      }
      position = after;
    }
    if (position.player() == Game.CHANCE) {
      throw new IllegalArgumentException("no player gets a choice from here; fit another position");
    }
    return position;
  }

  /** Searches until the code is warm, and returns the host's least time for a leaf. */
  private double leafNanos(HostTree host, Game position, LeafEvaluator evaluator) {
    SearchConfig trial = config.with(next -> next.nanos = TRIAL_NANOS);
    trial.rolloutsPerLeaf = 1;
    double least = Double.MAX_VALUE;
    long mostRollouts = 0;
    for (int trials = 0, steady = 0;
        trials < MOST_TRIALS && (trials < LEAST_TRIALS || steady < STEADY_TRIALS);
        trials++) {
      long begun = System.nanoTime();
      Pipeline pipeline = search(host, position, trial, evaluator);
      double own = (double) (System.nanoTime() - begun - pipeline.waitedNanos());
      least = Math.min(least, own / Math.max(1, pipeline.leaves()));
      steady = pipeline.rollouts() > 1.1 * mostRollouts ? 0 : steady + 1;
      mostRollouts = Math.max(mostRollouts, pipeline.rollouts());
    }
    return least;
  }

  private static Pipeline search(
      HostTree host, Game position, SearchConfig budget, LeafEvaluator evaluator) {
    host.clear();
    host.plant(position, 0);
    Pipeline pipeline = new Pipeline(host, budget, evaluator, System.nanoTime(), () -> false);
    pipeline.run();
    return pipeline;
  }

  private LeafBatch batchOf(HostTree host, Game position, int rollouts) {
    int width = config.guided() ? rollouts : Math.min(rollouts, TIMED_WIDTH);
    host.clear();
    host.plant(position, 0);
    host.reserve((long) width * host.shape.nodesPerLeaf());
    LeafBatch batch = host.newBatch(width);
    batch.clear(rollouts / width);
    host.select(batch, 0, width);
    return batch;
  }

  /** Evaluates one batch again and again, while the scheduler learns where it is quickest. */
  private static double batchNanos(LeafEvaluator evaluator, LeafBatch batch) {
    long[] times = new long[MOST_REPEATS];
    int count = 0;
    long begun = System.nanoTime();
    while (count < LEAST_REPEATS
        || (count < MOST_REPEATS && System.nanoTime() - begun < REPEAT_NANOS)) {
      long from = System.nanoTime();
      evaluate(evaluator, batch);
      times[count++] = System.nanoTime() - from;
    }
    Arrays.sort(times, 0, count);
    return (double) times[count / 3];
  }

  private static void evaluate(LeafEvaluator evaluator, LeafBatch batch) {
    if (batch.asked() == 0) {
      return;
    }
    LeafEvaluator.Call call = evaluator.submit(List.of(batch));
    while (!call.await(TRIAL_NANOS)) {
      if (Thread.currentThread().isInterrupted()) {
        call.cancel();
        throw Waits.interrupted();
      }
    }
  }
}
