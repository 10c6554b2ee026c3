package dev.manyplay;

import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.playout.PriorTable;

/** Collects the legal moves of a position. Valid only during the call that receives it. */
public final class Moves {
  private final MoveList list;
  private final PriorTable priors;

  /** Not for users: only the library can make its arguments. */
  public Moves(MoveList list, PriorTable priors) {
    this.list = list;
    this.priors = priors;
  }

  /** Adds a legal move with weight 1. */
  public void add(int move) {
    list.add(move);
  }

  /**
   * Adds a legal move. A player's weights steer playouts only; at {@link Game#CHANCE} they are the
   * probabilities, in any scale. A move of weight zero stays legal.
   *
   * @param weight finite and not negative; at least one move's must be above zero
   */
  public void add(int move, float weight) {
    list.add(move, weight);
  }

  /** Returns one of a player's personality priors, or 0 where the batch carries none. */
  public float prior(int player, int index) {
    return priors.get(player, index);
  }
}
