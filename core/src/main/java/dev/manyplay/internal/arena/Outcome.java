package dev.manyplay.internal.arena;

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

  Outcome(int result, long simulations, long hash, int[] moves) {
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
  }

  /** Returns 0 for the challenger's loss, 1 for a draw and 2 for its win. */
  static int halfPoints(int challengerScore, int rivalScore) {
    return 1 + Integer.signum(challengerScore - rivalScore);
  }
}
