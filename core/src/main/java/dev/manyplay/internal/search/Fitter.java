package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.internal.engine.BackgroundWork;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.state.DeferredCopy;
import dev.manyplay.search.Budget;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleConsumer;

/** Measures what a timed search costs on an engine, and chooses its batching. */
public final class Fitter {
  private static final long TRIAL_NANOS = 25_000_000;
  private static final int LEAST_TRIALS = 16;
  private static final int MOST_TRIALS = 40;

  /** The JIT counts as done once this many trials in a row were no faster by a tenth. */
  private static final int STEADY_TRIALS = 6;

  private static final int MOST_SKIPPED_PLIES = 10_000;
  private static final int TIMED_WIDTH = 64;
  private static final int LEAST_REPEATS = 5;
  private static final int MOST_REPEATS = 200;
  private static final long REPEAT_NANOS = 20_000_000;
  private static final long LONGEST_BATCH_NANOS = 250_000_000;

  private static final long LONGEST_TRIAL_NANOS = 100_000_000;
  private static final long CLIMB_NANOS = 2_000_000_000;
  private static final long LONGEST_DUEL_NANOS = 250_000_000;
  private static final int ROUNDS = 3;
  private static final double WORTH_CHANGING = 1.03;

  private final EngineCore core;
  private final SearchConfig config;
  private final Game position;
  private final HostTree host;
  private final LeafEvaluator evaluator;

  private Fitter(EngineCore core, SearchConfig config, Game position, Meter meter) {
    this.core = core;
    this.config = config;
    this.position = position;
    GameKernel kernel = HostTree.kernel(config, position);
    host = new HostTree(config, kernel);
    evaluator = HostedPlayer.evaluator(core, meter, config, kernel, position, host);
  }

  /**
   * Checks the arguments and copies the position. The work that it returns gives the strategy with
   * its rollouts for each leaf, its width and its depth all set; or the strategy itself, if that is
   * not clearly worse or has a level below the best.
   */
  public static BackgroundWork<SearchConfig> of(SearchConfig strategy, Game position) {
    if (strategy.nanos == 0) {
      throw new IllegalArgumentException(
          strategy + " has no time budget, so there is nothing to fit; give it one (time=20ms)");
    } else if (position.isOver()) {
      throw new IllegalArgumentException("the game is over, so there is no search to measure");
    }
    SearchConfig config = strategy.checked();
    if (config.isHandicapped()) {
      // A level sets its own batches, alike on every machine.
      return (core, progress) -> config;
    }
    DeferredCopy<Game> start = new DeferredCopy<>(position);
    return (core, progress) ->
        new Fitter(core, config, firstChoice(start.finish()), core.scheduler().newMeter())
            .fit(progress);
  }

  private SearchConfig fit(DoubleConsumer progress) {
    // Without a deadline, a batch waits for the devices to build.
    SearchConfig untimed = config.with(next -> next.nanos = 0);
    Meter meter = core.scheduler().newMeter();
    evaluate(HostedPlayer.evaluator(core, meter, untimed, host.kernel, position, host), batchOf(1));
    progress.accept(0.25);
    SearchCosts costs = new SearchCosts(leafNanos());
    progress.accept(0.5);
    long longest = Math.min(LONGEST_BATCH_NANOS, config.nanos / Batching.FEWEST_BATCHES);
    long largest = Batching.MOST_WIDTH * (config.guided() ? 1L : Batching.MOST_PER_LEAF);
    double nanos = 0;
    for (int rollouts = 1; rollouts <= largest && nanos <= longest; rollouts *= 2) {
      nanos = batchNanos(batchOf(rollouts));
      costs.add(rollouts, nanos);
    }
    progress.accept(0.75);
    Batching best = climb(costs);
    double gain = config.nanos > LONGEST_DUEL_NANOS ? costs.gain(config, best) : duel(best);
    SearchConfig fitted = gain >= Batching.MARGIN ? best.applyTo(config) : config;
    // A sequential search has a kernel of its own, and the first real one should find it warm.
    new TreeSearcher(core, fitted).search(position, Budget.ofTime(Duration.ofNanos(TRIAL_NANOS)));
    return fitted;
  }

  /**
   * Goes from the predicted best to whichever neighbour does better in real searches. Only those
   * show what the host's threads cost each other, and what a larger tree costs.
   */
  private Batching climb(SearchCosts costs) {
    List<Batching> choices = Batching.choices(config);
    Set<Batching> left = new HashSet<>();
    Batching best = costs.best(config);
    long begun = System.nanoTime();
    while (left.add(best) && System.nanoTime() - begun < CLIMB_NANOS) {
      double enough = Math.max(TRIAL_NANOS, 2 * Batching.FEWEST_BATCHES * costs.periodNanos(best));
      long nanos = Math.min(config.nanos, (long) enough);
      if (nanos <= LONGEST_TRIAL_NANOS) {
        best = bestOf(choices.stream().filter(best::isNextTo).toList(), best, nanos);
      }
    }
    return best;
  }

  /** The rivals take turns, so that a JIT or another process affects all alike. */
  private Batching bestOf(List<Batching> rivals, Batching holder, long nanos) {
    double[] batches = new double[rivals.size()];
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < batches.length; i++) {
        SearchConfig trial = rivals.get(i).applyTo(config);
        trial.nanos = nanos;
        long begun = System.nanoTime();
        double done = (double) search(trial).rollouts() / (double) rivals.get(i).rollouts();
        batches[i] += done * (double) config.nanos / (double) (System.nanoTime() - begun) / ROUNDS;
      }
    }
    Batching best = holder;
    double most = WORTH_CHANGING * holder.worth(config, batches[rivals.indexOf(holder)]);
    for (int i = 0; i < batches.length; i++) {
      if (rivals.get(i).worth(config, batches[i]) > most) {
        best = rivals.get(i);
        most = best.worth(config, batches[i]);
      }
    }
    return best;
  }

  /** Returns the median gain of a batching over the strategy as given, in whole searches. */
  private double duel(Batching batching) {
    double[] gains = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      gains[round] = worth(batching.applyTo(config)) / Math.max(worth(config), 1);
    }
    Arrays.sort(gains);
    return gains[ROUNDS / 2];
  }

  /** Scales a search that ends early, by a proof or its count of rollouts, to the whole time. */
  private double worth(SearchConfig trial) {
    long begun = System.nanoTime();
    double rollouts = (double) search(trial).rollouts();
    double pace = Math.max(1, (double) config.nanos / (double) (System.nanoTime() - begun));
    return Batching.worth(trial, rollouts * pace, batching -> (double) batching.rollouts());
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
  private double leafNanos() {
    SearchConfig trial = config.with(next -> next.nanos = TRIAL_NANOS);
    trial.rolloutsPerLeaf = 1;
    double least = Double.MAX_VALUE;
    long mostRollouts = 0;
    for (int trials = 0, steady = 0;
        trials < MOST_TRIALS && (trials < LEAST_TRIALS || steady < STEADY_TRIALS);
        trials++) {
      long begun = System.nanoTime();
      Pipeline pipeline = search(trial);
      double own = (double) (System.nanoTime() - begun - pipeline.waitedNanos());
      least = Math.min(least, own / Math.max(1, pipeline.leaves()));
      steady = pipeline.rollouts() > 1.1 * mostRollouts ? 0 : steady + 1;
      mostRollouts = Math.max(mostRollouts, pipeline.rollouts());
    }
    return least;
  }

  private Pipeline search(SearchConfig budget) {
    host.clear();
    host.plant(position, 0);
    Pipeline pipeline = new Pipeline(host, budget, evaluator, System.nanoTime(), () -> false);
    pipeline.run();
    return pipeline;
  }

  private LeafBatch batchOf(int rollouts) {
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
  private double batchNanos(LeafBatch batch) {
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
    return (double) times[count / 2];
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
