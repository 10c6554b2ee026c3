package dev.manyplay.internal.tree;

import dev.manyplay.internal.game.GameTraits;

/** What a tree's layout depends on. In a workspace these are constants to the compiler. */
public final class TreeShape {
  /** The most moves of chance that one descent adds on its way to a network's leaf. */
  static final int CHANCE_NODES = 64;

  public final int players;
  public final int maxMoves;

  /**
   * Whether the same moves can lead to different positions, through hidden information or moves
   * that roll inside. Such a tree lists the moves at every step, and proves nothing.
   */
  public final boolean open;

  /** Whether an evaluator gives priors, so that all of a node's children are added at once. */
  public final boolean guided;

  /** Whether several leaves can await their scores, which takes a word for virtual losses. */
  public final boolean batched;

  /** Whether nodes also keep the scores of {@link Minimax}. */
  public final boolean minimax;

  /**
   * Whether the evaluator is a network. It knows only positions in which a player moves, so a
   * descent goes on through chance, and each node keeps the network's estimate for that player.
   */
  public final boolean network;

  public final int nodeWords;

  public TreeShape(GameTraits game, boolean guided, boolean batched) {
    this(game, guided, batched, false);
  }

  public static TreeShape forNetwork(GameTraits game, boolean batched) {
    return new TreeShape(game, true, batched, true);
  }

  private TreeShape(GameTraits game, boolean guided, boolean batched, boolean network) {
    this.network = network;
    players = game.players();
    maxMoves = game.maxMoves();
    open = game.hidden() || game.randomMoves();
    this.guided = guided;
    this.batched = batched;
    minimax = batched && !open && !guided;
    int scoreWords = (open ? 2 : Math.max(2, players)) + (minimax ? players : 0);
    nodeWords = Tree.SCORES + scoreWords + (network ? 1 : 0) + (batched ? 1 : 0);
  }

  /** Returns the most words that a tree takes after so many simulations. */
  public long wordsAfter(long simulations) {
    return wordsAfter(simulations, nodesPerLeaf());
  }

  /** Returns the words that a tree takes if no simulation adds more than so many nodes. */
  public long wordsAfter(long simulations, int nodesPerLeaf) {
    return Tree.HEADER_WORDS + (1 + maxMoves + simulations * nodesPerLeaf) * nodeWords;
  }

  /** Returns the most nodes that one simulation adds. */
  public int nodesPerLeaf() {
    return network ? maxMoves + 1 + CHANCE_NODES : guided ? maxMoves + 1 : 1;
  }
}
