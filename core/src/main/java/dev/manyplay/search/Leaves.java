package dev.manyplay.search;

import dev.manyplay.Game;

/**
 * A batch of positions for an {@link Evaluator}, none of them over. It is valid until the
 * evaluator's stage completes. Different threads may work on different leaves. Only the library
 * implements it.
 */
public interface Leaves {
  int size();

  /** Returns a new copy of a leaf's position, with all that the searcher cannot see redrawn. */
  Game position(int leaf);

  /** Returns the legal moves, in the order that the game lists them; none where chance moves. */
  int[] moves(int leaf);

  /** Returns a number that identifies the leaf in every run, to seed any randomness with. */
  long key(int leaf);

  /**
   * Sets a player's expected score, from 0 to 1. A leaf needs one for every player, or none: then
   * rollouts score it, provided that it has priors or chance is to move.
   */
  void setValue(int leaf, int player, float value);

  /**
   * Sets how promising each of {@link #moves} is, in any scale. The default is all alike.
   *
   * @param weights finite and not negative; a move of weight zero is still tried in the end
   */
  void setPriors(int leaf, float[] weights);
}
