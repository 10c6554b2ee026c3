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

  /** Whether it follows version 1, whose proofs have no distance and whose opponents see all. */
  public final boolean firstVersion;

  /** Whether each seat learns from simulations of its own; see {@link OpponentModel}. */
  public final boolean separate;

  /** Whether, as with rollouts, those of the opponents serve all seats; see {@link OwnResults}. */
  final boolean pooled;

  /** Whether the root's moves have {@link RootBiases}. */
  public final boolean biased;

  public final int nodeWords;

  /** The word of a node that holds its bias. */
  final int biasWord;

  /** What scores the leaves. */
  public enum Scorer {
    ROLLOUTS,
    EVALUATOR,
    NETWORK
  }

  /** All of a shape that does not come from the game, and so a part of a kernel's identity. */
  public record Options(int version, Scorer scorer, boolean batched, boolean biased) {
    /** Returns those of a search that takes one leaf at a time, and has no biases. */
    public static Options plain(int version, Scorer scorer) {
      return new Options(version, scorer, false, false);
    }
  }

  public TreeShape(GameTraits game, Options options) {
    players = game.players();
    maxMoves = game.maxMoves();
    open = game.hidden() || game.randomMoves();
    network = options.scorer == Scorer.NETWORK;
    guided = options.scorer != Scorer.ROLLOUTS;
    batched = options.batched;
    biased = options.biased;
    firstVersion = options.version == 1;
    separate = game.hidden() && !firstVersion;
    minimax = batched && !open && !guided;
    pooled = separate && !guided;
    int sampleWords = (separate ? 1 : 0) + (pooled ? OwnResults.WORDS : 0);
    biasWord = Tree.SCORES + (open ? 2 : Math.max(2, players)) + sampleWords;
    int lastWords = (minimax ? players : 0) + (network ? 1 : 0) + (batched ? 1 : 0);
    nodeWords = biasWord + (biased ? 1 : 0) + lastWords;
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
