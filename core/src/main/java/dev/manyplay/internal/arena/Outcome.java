package dev.manyplay.internal.arena;

import dev.manyplay.internal.playout.RandomStream;
import org.jspecify.annotations.Nullable;

/** How one game ended. */
final class Outcome {
  static final int[] NO_MOVES = {};

  /** The challenger's {@link #halfPoints}; in a game for one, the player's score in fixed point. */
  final int result;

  final long simulations;

  /** Of the moves and the scores. */
  final long hash;

  /** Empty unless the match keeps records or a journal. */
  final int[] moves;

  /** What the rules threw. It ends the match only if the tally gets as far as this game. */
  final @Nullable Throwable failure;

  /** Why a player forfeited the game, if one did. */
  final @Nullable String forfeit;

  Outcome(int result, long simulations, long hash, int[] moves) {
    this(result, simulations, hash, moves, null);
  }

  private Outcome(int result, long simulations, long hash, int[] moves, @Nullable String forfeit) {
    this.forfeit = forfeit;
    this.result = result;
    this.simulations = simulations;
    this.hash = hash;
    this.moves = moves;
    failure = null;
  }

  Outcome(Throwable failure) {
    result = 0;
    simulations = 0;
    hash = 0;
    moves = NO_MOVES;
    this.failure = failure;
    forfeit = null;
  }

  /** Returns a game that the challenger (0) or the champion (1) resigned or forfeited. */
  static Outcome lostBy(int player, int[] moves, @Nullable String forfeit) {
    long hash = 0;
    for (int ply = 0; ply < moves.length; ply++) {
      hash = MatchKernel.hashMove(hash, ply, moves[ply]);
    }
    return new Outcome(2 * player, 0, RandomStream.mix(~hash), moves, forfeit);
  }

  /** Returns 0 for the challenger's loss, 1 for a draw and 2 for its win. */
  static int halfPoints(int challengerScore, int rivalScore) {
    return 1 + Integer.signum(challengerScore - rivalScore);
  }
}
