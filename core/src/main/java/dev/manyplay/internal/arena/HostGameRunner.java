package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.internal.engine.RuleExceptions;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.search.HostedPlayer;
import dev.manyplay.internal.state.Words;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Plays a setup's games one at a time on the calling thread, with the match kernel. */
final class HostGameRunner {
  /** Steps between looks at whether the game is still wanted. */
  private static final int STEPS = 256;

  /** Chooses moves where the kernel cannot. */
  interface Players {
    /** Asks the challenger (0) or the champion (1); {@code moves} led to the position. */
    HostedPlayer.Choice choose(int player, Game position, long key, int[] moves);

    /** Hears of the simulations that the kernel has run on this thread since a moment. */
    default void searchedInKernel(long simulations, long sinceNanos) {}
  }

  private final MatchSetup setup;
  private final JvmKernel.Runner runner;
  private final HostBuffers buffers;
  private final int[] record;

  HostGameRunner(MatchSetup setup) {
    this.setup = setup;
    runner = setup.kernel.image().jvm().newRunner();
    buffers = new HostBuffers(setup, 1);
    record = buffers.records;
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
        (player, position, key, moves) -> {
          throw new IllegalStateException("player " + player + " needs the host");
        });
  }

  /** Plays a game to its end, or until the rules throw. */
  Outcome play(int game, Runnable checkWanted, Players hosted) {
    begin(game, STEPS);
    long since = System.nanoTime();
    do {
      checkWanted.run();
      long before = Words.getLong(record, MatchKernel.SIMULATIONS);
      Throwable thrown = launch();
      if (thrown != null) {
        return new Outcome(
            RuleExceptions.recover(
                setup.kernel, thrown, setup.selfContained() ? on -> replay(game, on) : null));
      }
      long simulations = Words.getLong(record, MatchKernel.SIMULATIONS) - before;
      if (simulations > 0) {
        hosted.searchedInKernel(simulations, since);
        since = System.nanoTime();
      }
      if (record[MatchKernel.PHASE] == MatchKernel.WAITING) {
        ask(hosted, buffers.mover(0), game);
        since = System.nanoTime();
      }
    } while (record[MatchKernel.PHASE] != MatchKernel.FINISHED);
    Outcome outcome = setup.outcome(game, 0, record);
    System.arraycopy(buffers.logs, 0, outcome.moves, 0, outcome.moves.length);
    return outcome;
  }

  private void begin(int game, int steps) {
    Arrays.fill(record, 0);
    buffers.input[MatchKernel.FIRST_GAME] = game;
    buffers.input[MatchKernel.STEPS] = steps;
  }

  private @Nullable Throwable launch() {
    return RuleExceptions.thrownBy(() -> buffers.launch(runner, 0));
  }

  private void ask(Players hosted, int player, int game) {
    long key = MatchKernel.choiceKey(game, record[MatchKernel.PLIES]);
    int[] moves = Arrays.copyOf(buffers.logs, Math.min(setup.logWords, record[MatchKernel.PLIES]));
    HostedPlayer.Choice choice =
        hosted.choose(player, setup.kernel.unpack(buffers.regions, 0), key, moves);
    long simulations = Words.getLong(record, MatchKernel.SIMULATIONS) + choice.leaves();
    Words.putLong(record, MatchKernel.SIMULATIONS, simulations);
    record[MatchKernel.CHOICE] = choice.move();
    record[MatchKernel.PHASE] = MatchKernel.CHOSEN;
  }

  private void replay(int game, JvmKernel.Runner on) {
    begin(game, STEPS);
    do {
      buffers.launch(on, 0);
    } while (record[MatchKernel.PHASE] != MatchKernel.FINISHED);
  }
}
