package dev.manyplay.internal.check;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.compiler.collections.BoundExceededException;
import dev.manyplay.internal.compiler.reference.BoundMeter;
import dev.manyplay.internal.game.LoadedGame;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.playout.FeatureWriter;
import dev.manyplay.internal.rollout.BatchConfig;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.CollectionSizes;
import dev.manyplay.internal.state.StateLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Measures in random playouts what each {@code @AtMost} of a game must allow. */
public final class BoundCheck {
  private static final int MOST_RETRIES = 24;
  private static final long MOST_PLIES = 200_000;
  private static final Duration LONGEST = Duration.ofSeconds(5);
  private static final int LEAST_PLAYOUTS = 2;
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final BatchConfig request;
  private final Game position;
  private final BoundMeter meter = new BoundMeter();
  private final AtomicLong plies = new AtomicLong();
  private final long started = System.nanoTime();
  private long playouts;

  private BoundCheck(BatchConfig request) {
    this.request = request;
    position = States.copy(request.positions[0]);
  }

  /** Warns with the annotations to paste, from the first position of a batch. */
  public static void run(BatchConfig request, Findings findings) {
    BoundCheck check = new BoundCheck(request);
    List<String> problems = new ArrayList<>();
    StateLayout layout = StateLayout.salvage(check.position, problems);
    Supplier<JvmKernel.Runner> runners =
        problems.stream().allMatch(Bounds::wouldSolve) ? check.compile(layout) : null;
    if (runners != null) {
      check.playTwins(layout, runners);
    } else if (!Watchdog.run(
        () -> check.playPlain(layout), check.plies::get, PATIENCE, stuck -> {})) {
      // Only twins have a limit on loops.
      return;
    }
    if (!check.meter.peaks().isEmpty()) {
      findings.warning(check.describe(runners != null));
    }
  }

  private @Nullable Supplier<JvmKernel.Runner> compile(StateLayout layout) {
    try {
      return CompiledKernel.measuring(
          meter, BoundCheck.class, "playOut", new Simulator(position, layout));
    } catch (UnsupportedGameException pastALimit) {
      return null;
    }
  }

  private boolean wantsMore() {
    return playouts < request.rolloutsEach
        && plies.get() < MOST_PLIES
        && (playouts < LEAST_PLAYOUTS || System.nanoTime() - started < LONGEST.toNanos())
        && !Thread.currentThread().isInterrupted();
  }

  private void playTwins(StateLayout layout, Supplier<JvmKernel.Runner> runners) {
    int[] words = layout.pack(position);
    long[] seedAndPlies = {request.seed, 0};
    // The collections of the start need room even if they never grow.
    noteSizes(layout, position);
    JvmKernel.Runner runner = runners.get();
    for (int retries = 0; retries < MOST_RETRIES && wantsMore(); ) {
      try {
        runner.run((int) playouts, (int) playouts + 1, new Object[] {words, seedAndPlies});
        plies.addAndGet(seedAndPlies[1]);
        playouts++;
      } catch (BoundExceededException outOfRoom) {
        runner = runners.get();
        retries++;
      } catch (RuntimeException | AssertionError | StackOverflowError reportedByRuleCheck) {
        return;
      }
    }
  }

  /** Calls all that a search or a training would, so that their collections count too. */
  @Kernel
  static void playOut(int lane, Simulator simulator, int[] words, long[] seedAndPlies) {
    simulator.slot.load(words, 0);
    simulator.random.family(seedAndPlies[0], 0);
    simulator.random.start(lane);
    simulator.priors.view(words, 0, 0);
    simulator.begin(Simulator.NO_HORIZON);
    while (!simulator.stopped()) {
      int player = simulator.player();
      if (player != Game.CHANCE) {
        simulator.redraw(player);
        simulator.game.features(player, new Features(new FeatureWriter(false)));
      }
      simulator.listMoves();
      simulator.advance(1);
    }
    for (int seat = 0;
        seat < simulator.seats() && (simulator.game.isOver() || simulator.game.canScore());
        seat++) {
      simulator.score(seat);
    }
    seedAndPlies[1] = simulator.plies;
  }

  /** Without twins, only the collections of the state can be seen, and only between moves. */
  private void playPlain(StateLayout layout) {
    try {
      for (; wantsMore(); playouts++) {
        LoadedGame game = new LoadedGame(States.copy(position));
        Simulator simulator = PlainJava.simulator(request, 0, game);
        simulator.random.start(playouts);
        simulator.begin(Simulator.NO_HORIZON);
        for (noteSizes(layout, game); !simulator.stopped(); noteSizes(layout, game)) {
          simulator.advance(1);
          plies.incrementAndGet();
        }
        if (meter.peaks().isEmpty()) {
          return;
        }
      }
    } catch (RuntimeException | AssertionError | StackOverflowError reportedByRuleCheck) {
      // What was seen until then stands.
    }
  }

  private void noteSizes(StateLayout layout, Game game) {
    CollectionSizes.report(layout, LoadedGame.unwrap(game), meter::note);
  }

  private String describe(boolean complete) {
    StringBuilder text =
        new StringBuilder(
            "bounds to paste, a quarter above the most that "
                + playouts
                + " playouts needed; prefer a bound that the rules guarantee");
    meter
        .peaks()
        .forEach(
            (place, peak) ->
                text.append(
                    "\n@AtMost(%s) on %s (needed %s)"
                        .formatted(Math.min(peak + 1 + peak / 4, Bounds.LARGEST), place, peak)));
    return text
        + (complete
            ? ""
            : "\nmethods and classes are measured once bounds are all that the game lacks");
  }
}
