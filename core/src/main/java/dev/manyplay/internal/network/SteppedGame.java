package dev.manyplay.internal.network;

import dev.manyplay.FailureSite;
import dev.manyplay.Game;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.engine.RuleExceptions;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.Words;
import java.util.Arrays;
import java.util.concurrent.CancellationException;

/**
 * A packed position that the host plays move by move, under the loop limit. Its random numbers
 * depend on the seed, the line and the ply alone. One thread at a time.
 */
final class SteppedGame {
  final GameKernel kernel;
  final GameTraits traits;

  private final int[] control = new int[StepKernel.WORDS];
  private final int[] state;
  private final int[] listed;
  private int line;
  private int ply;

  /** Who moves, and the legal moves; or {@link StepKernel#OVER}, and the scores. */
  @SuppressWarnings("ArrayRecordComponent")
  record Turn(int player, int[] numbers) {
    boolean isOver() {
      return player == StepKernel.OVER;
    }

    boolean isPlayers() {
      return player >= 0;
    }

    boolean allows(int move) {
      for (int legal : numbers) {
        if (legal == move) {
          return true;
        }
      }
      return false;
    }
  }

  SteppedGame(Game position, long seed) {
    kernel =
        KernelCache.forGame(
            StepKernel.class,
            "step",
            "",
            position,
            copy -> new Object[] {new StepKernel.Workspace(copy)});
    traits = GameTraits.of(position);
    state = kernel.layout().pack(position);
    listed = new int[Math.max(traits.maxMoves(), traits.players())];
    Words.putLong(control, StepKernel.SEED, seed);
  }

  /** Begins a line of play at a packed position. */
  void begin(int[] packed, int line) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("interrupted while surveying the game");
    }
    System.arraycopy(packed, 0, state, 0, state.length);
    this.line = line;
    ply = 0;
  }

  int[] packed() {
    int[] packed = new int[state.length];
    kernel.layout().keep(state, 0, packed, 0);
    return packed;
  }

  /** Returns a new object for the current position. */
  Game position() {
    return kernel.unpack(state, 0);
  }

  /** Lists the moves, and if asked has the game's policy pick one: see {@link #picked}. */
  Turn turn(boolean pick) {
    run(pick ? StepKernel.LIST_AND_PICK : StepKernel.LIST, 0, state, listed);
    return new Turn(control[StepKernel.RESULT], Arrays.copyOf(listed, control[StepKernel.COUNT]));
  }

  /** Returns the policy's move, straight after a {@link #turn} that picked one. */
  int picked() {
    return control[StepKernel.ARGUMENT];
  }

  /** Returns one of a turn's moves, each as likely as the next. */
  int anyMove(Turn turn) {
    long random =
        RandomStream.mix(RandomStream.mix(~Words.getLong(control, StepKernel.SEED)) + stream());
    return turn.numbers[Math.floorMod(random, turn.numbers.length)];
  }

  void play(int move) {
    control[StepKernel.COUNT] = ply;
    run(StepKernel.PLAY, move, state, listed);
    ply++;
  }

  /** Returns the calls that the game's own features make here. */
  FeatureCalls calls(int player) {
    return calls(player, state);
  }

  private FeatureCalls calls(int player, int[] packed) {
    // Each word has an input, so one more than the most inputs shows that there are too many.
    int[] described = new int[1 + 2 * (NetworkShape.MOST_INPUTS + 1)];
    run(StepKernel.DESCRIBE, player, packed, described);
    int end = described.length - Math.max(0, control[StepKernel.COUNT]);
    return FeatureCalls.described(Arrays.copyOfRange(described, 1, end));
  }

  /**
   * Returns what an {@link Observer} writes.
   *
   * @param calls those that the game's own features must make, if it has any
   * @param redraw whether to observe a copy in which what the player cannot see is redrawn
   */
  int[] observe(int player, FeatureCalls calls, boolean redraw) {
    int[] seen = redraw ? state.clone() : state;
    if (redraw) {
      run(StepKernel.REDRAW, player, seen, listed);
    }
    int[] observation = new int[1 + (traits.ownFeatures() ? calls.words() : seen.length)];
    observation[0] = player;
    if (!traits.ownFeatures()) {
      System.arraycopy(seen, 0, observation, 1, seen.length);
      return observation;
    }
    run(StepKernel.OBSERVE, player, seen, observation);
    if (control[StepKernel.COUNT] != 0 || control[StepKernel.RESULT] != calls.hash()) {
      throw new IllegalArgumentException(
          "features() makes other calls %s than in the first position: %s; %s"
              .formatted(place(), calls(player, seen).differenceFrom(calls), Observer.SAME_CALLS));
    }
    return observation;
  }

  String place() {
    return "at ply " + ply + " of playout " + line;
  }

  private long stream() {
    return (long) line << 32 | ply;
  }

  private void run(int step, int argument, int[] packed, int[] out) {
    control[StepKernel.STEP] = step;
    control[StepKernel.ARGUMENT] = argument;
    Words.putLong(control, StepKernel.STREAM, stream());
    Object[] buffers = {control, packed, out};
    // A refusal by the compiler is no exception of the rules.
    kernel.warmHost();
    Throwable thrown = RuleExceptions.thrownBy(() -> kernel.runOnHost(0, 1, buffers));
    if (thrown != null) {
      Throwable real = RuleExceptions.recover(kernel, thrown, on -> on.run(0, 1, buffers));
      real.addSuppressed(new FailureSite(place() + " of the survey of the game for a network"));
      throw Threads.unchecked(real);
    }
  }
}
