package dev.manyplay.internal.arena;

import org.jspecify.annotations.Nullable;

/** How one game ended. */
final class Outcome {
  static final int[] NO_MOVES = {};

  /** The challenger's: 0 for a loss, 1 for a draw and 2 for a win. */
  final int halfPoints;

  final long simulations;

  /** Of the moves and the scores. */
  final long hash;

  /** Empty unless the match keeps records or a journal. */
  final int[] moves;

  /** What the rules threw. It ends the match only if the tally gets as far as this game. */
  final @Nullable Throwable failure;

  Outcome(int halfPoints, long simulations, long hash, int[] moves) {
    this.halfPoints = halfPoints;
    this.simulations = simulations;
    this.hash = hash;
    this.moves = moves;
    failure = null;
  }

  Outcome(Throwable failure) {
    halfPoints = 0;
    simulations = 0;
    hash = 0;
    moves = NO_MOVES;
    this.failure = failure;
  }
}
