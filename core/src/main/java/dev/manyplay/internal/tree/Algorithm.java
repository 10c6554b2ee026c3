package dev.manyplay.internal.tree;

/** How a player chooses its move. */
public enum Algorithm {
  /** Uniformly, with no search. */
  RANDOM(0),
  /** By UCT, or by PUCT where an evaluator gives priors. */
  UCT(1),
  /** By sequential halving at the root, and as {@link #UCT} below it. */
  GUMBEL(2),
  /** By the priors of a network, which is a search of one leaf: the root. */
  POLICY(3);

  /** Its number in a kernel's input. */
  public final int code;

  Algorithm(int code) {
    this.code = code;
  }
}
