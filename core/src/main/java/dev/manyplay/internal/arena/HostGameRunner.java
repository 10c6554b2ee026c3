package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.internal.compiler.LoopLimitException;
import dev.manyplay.internal.engine.BareException;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.search.HostedPlayer;
import dev.manyplay.internal.search.Reloaded;
import dev.manyplay.internal.state.GraphCopier;
import dev.manyplay.internal.state.Words;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Plays a setup's games one at a time on the calling thread, with the match kernel. */
final class HostGameRunner {
  /** Steps between looks at whether the game is still wanted. */
  private static final int STEPS = 256;

  private final MatchSetup setup;
  private final JvmKernel.Runner runner;
  private final int[] input;
  private final int[] record;
  private final int[] region;
  private final int[] log;

  HostGameRunner(MatchSetup setup) {
    this.setup = setup;
    runner = setup.kernel.image().jvm().newRunner();
    input = setup.input(0, 1);
    record = new int[setup.recordWords];
    region = new int[setup.regionWords];
    log = new int[setup.logWords];
  }

  /** Returns a game's record after one launch of so many steps, or null if the rules throw. */
  int @Nullable [] recordAfter(int game, int steps) {
    begin(game, steps);
    return launch() == null ? record.clone() : null;
  }

  /** Plays a game of two self-contained players. */
  Outcome play(int game, Runnable checkWanted) {
    return play(
        game,
        checkWanted,
        player -> {
          throw new IllegalStateException("player " + player + " needs the host");
        });
  }

  /**
   * Plays a game to its end, or until the rules throw.
   *
   * @param hosted gives the challenger (0) or the champion (1), where the kernel cannot play them
   */
  Outcome play(int game, Runnable checkWanted, IntFunction<HostedPlayer> hosted) {
    begin(game, STEPS);
    do {
      checkWanted.run();
      Throwable thrown = launch();
      if (thrown != null) {
        return new Outcome(realFailure(game, thrown));
      }
      input[MatchKernel.FRESH] = 0;
      if (record[MatchKernel.PHASE] == MatchKernel.WAITING) {
        boolean challenger = record[MatchKernel.MOVER] == setup.challengerSeat(game);
        ask(hosted.apply(challenger ? 0 : 1), game);
      }
    } while (record[MatchKernel.PHASE] != MatchKernel.FINISHED);
    Outcome outcome = setup.outcome(game, 0, record);
    System.arraycopy(log, 0, outcome.moves, 0, outcome.moves.length);
    return outcome;
  }

  private void begin(int game, int steps) {
    input[MatchKernel.FRESH] = 1;
    input[MatchKernel.FIRST_GAME] = game;
    input[MatchKernel.STEPS] = steps;
  }

  private @Nullable Throwable launch() {
    try {
      runner.run(0, 1, new Object[] {input, record, region, log});
      return null;
    } catch (VirtualMachineError | LinkageError e) {
      throw e;
    } catch (Throwable thrownByRules) {
      return thrownByRules;
    }
  }

  private void ask(HostedPlayer player, int game) {
    long key = MatchKernel.choiceKey(game, record[MatchKernel.PLIES]);
    HostedPlayer.Choice choice = player.choose(setup.kernel.unpack(region, 0), key);
    long simulations = Words.getLong(record, MatchKernel.SIMULATIONS) + choice.leaves();
    Words.putLong(record, MatchKernel.SIMULATIONS, simulations);
    record[MatchKernel.CHOICE] = choice.move();
    record[MatchKernel.PHASE] = MatchKernel.CHOSEN;
  }

  /** The runner has its own copies of the game's classes, so the user's own play the game again. */
  private Throwable realFailure(int game, Throwable thrown) {
    if (thrown instanceof LoopLimitException || !setup.selfContained()) {
      return Reloaded.restore(thrown, setup.kernel.prototype());
    }
    Game position = GraphCopier.copyState(setup.kernel.prototype());
    MatchKernel.Workspace workspace = new MatchKernel.Workspace(new Simulator(position));
    Runnable own = () -> MatchKernel.play(0, workspace, input, record, region, log);
    Throwable real = thrownInReplay(game, own, thrown);
    if (BareException.is(real)) {
      JvmKernel.Runner cold = setup.kernel.newColdRunner();
      Object[] buffers = {input, record, region, log};
      real = thrownInReplay(game, () -> cold.run(0, 1, buffers), BareException.renew(real));
    }
    return real;
  }

  private Throwable thrownInReplay(int game, Runnable launch, Throwable otherwise) {
    begin(game, STEPS);
    try {
      do {
        launch.run();
        input[MatchKernel.FRESH] = 0;
      } while (record[MatchKernel.PHASE] != MatchKernel.FINISHED);
      return otherwise;
    } catch (Throwable thrown) {
      return thrown;
    }
  }
}
