package dev.manyplay;

import dev.manyplay.internal.playout.DeclaredRules;

/**
 * A game's rules and one position of it. The fields are the state, and the class carries {@link
 * Rules}.
 *
 * <p>Every method but {@link #moveName}, {@link #symmetries} and {@code toString} runs on devices,
 * if it keeps to the Java that devices run. Any other game runs on JVM threads. An instance is used
 * by one thread at a time.
 */
public interface Game {
  /** What {@link #player} returns when dice or a deck choose the next move. */
  int CHANCE = -1;

  /** Returns who moves next: 0 to {@code players() - 1}, or {@link #CHANCE}. */
  int player();

  /** Adds every legal move to {@code out}, changing no state. Not called once the game is over. */
  void moves(Moves out);

  /** Plays a legal move. */
  void play(int move);

  /**
   * Plays a legal move that shuffles or rolls inside. Search resamples such moves, and perft
   * refuses games that have them.
   */
  default void play(int move, Playout playout) {
    play(move);
  }

  /** Returns whether the game has ended. */
  boolean isOver();

  /** Returns a player's result from 0 to 1; at a horizon, an estimate of it. */
  float score(int player);

  /** Picks the next move of a playout. The default draws a legal move by weight. */
  default int pickMove(Playout playout) {
    return playout.pickByWeight(this);
  }

  /**
   * Redraws all that {@code observer} cannot see. A move's number must mean the same in every
   * redraw. Overriding this declares that the game has hidden information.
   */
  default void determinize(int observer, Playout playout) {}

  /** Returns the seats in use, at most {@link Rules#players}. */
  default int players() {
    return DeclaredRules.players(this);
  }

  /** Returns whether a playout that has reached its horizon may stop here. */
  default boolean canScore() {
    return true;
  }

  /**
   * Describes the position to a network, as the player who moves sees it, changing no state. Not
   * called at {@link #CHANCE} or once the game is over. Unless a game overrides this, a network's
   * inputs are derived from its fields.
   */
  default void features(int player, Features out) {}

  /**
   * Adds the ways to mirror or turn the game that leave its start as it is, from which training
   * gets more positions. Runs on the host only, so any Java will do.
   */
  default void symmetries(Symmetries out) {}

  /** Returns a legal move's name in this position. Runs on the host only, so any Java will do. */
  default String moveName(int move) {
    return Integer.toString(move);
  }
}
