package dev.manyplay.internal.tree;

import dev.manyplay.internal.game.Simulator;

/** A view of one player's settings in a kernel's input, so that changing them compiles nothing. */
public final class SearchSettings {
  public static final int ALGORITHM = 0;
  public static final int CONSIDERED = 1;
  public static final int EXPLORATION = 2;

  /** The visits of score 0 that a leaf counts as while it awaits its scores. */
  public static final int VIRTUAL_LOSS = 3;

  /** The part of a move's value that comes from {@link Minimax}, if the tree keeps it. */
  public static final int MINIMAX_WEIGHT = 4;

  public static final int ROLLOUTS_PER_LEAF = 5;
  public static final int HORIZON = 6;
  public static final int PRIORS_AT = 7;
  public static final int PRIORS_PER_PLAYER = 8;

  /** The simulations of a search that runs whole in one lane; 0 if the host runs it. */
  public static final int LEAVES = 9;

  public static final int TREE_WORDS = 10;

  // For a network only.
  public static final int GUMBEL_NOISE = 11;

  /** Where the network's table of moves begins, or 0 for a player without one. */
  public static final int MOVE_TABLE_AT = 12;

  /** The length of a row of its outputs. */
  public static final int OUTPUTS = 13;

  public static final int WORDS = 14;

  private final int[] words;
  private int at;

  public SearchSettings(int[] words) {
    this.words = words;
  }

  /** Turns to the settings that begin at this word. */
  public void view(int at) {
    this.at = at;
  }

  public boolean is(Algorithm algorithm) {
    return get(ALGORITHM) == algorithm.code;
  }

  public int get(int setting) {
    return words[at + setting];
  }

  /** Lets the rules see this player's personality priors. */
  public void givePriors(Simulator simulator) {
    simulator.priors.view(words, get(PRIORS_AT), get(PRIORS_PER_PLAYER));
  }

  float real(int setting) {
    return Float.intBitsToFloat(get(setting));
  }
}
