package dev.manyplay.internal.tree;

/** The word offsets of a player's settings in a kernel's input, and the values of the first. */
public final class Rule {
  public static final int ALGORITHM = 0;
  public static final int LEAVES = 1;
  public static final int EXPLORATION = 2;
  public static final int ROLLOUTS_PER_LEAF = 3;
  public static final int HORIZON = 4;
  public static final int CONSIDERED = 5;
  public static final int TREE_WORDS = 6;
  public static final int PRIORS_AT = 7;
  public static final int PRIORS_PER_PLAYER = 8;
  public static final int WORDS = 9;

  public static final int RANDOM = 0;
  public static final int UCT = 1;
  public static final int GUMBEL = 2;

  /** The host chooses this player's moves between launches. */
  public static final int HOSTED = 3;

  private Rule() {}
}
