package dev.manyplay.internal.tree;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.RandomStream;

/**
 * Monte-Carlo tree search, in three steps: {@link #select} a leaf, evaluate it, and {@link #backUp}
 * its scores. The caller brings the evaluator: rollouts in the same lane, rollouts on other
 * devices, a user's code or a network. It may select up to {@link #admit} leaves before it backs
 * any up.
 *
 * <p>A search's whole state lies in its tree, so any number of launches may share one search.
 * Selecting changes no visit, value or proof.
 */
@Terminates
public final class Search {
  /** The most leaves that a forced move gets, for a rough value. */
  private static final int FORCED_LEAVES = 8;

  public final Tree tree;
  private final SearchSettings settings;
  private final Halving halving;

  public Search(Tree tree, SearchSettings settings) {
    this.tree = tree;
    this.settings = settings;
    halving = new Halving(tree);
  }

  /** Gives the root all the moves that the simulator has listed. The tree may be an old subtree. */
  public void begin(int mover, Simulator simulator) {
    tree.expandRoot(mover, simulator.list, simulator.random);
    halving.reset();
    if (tree.shape.biased) {
      RootBiases.assign(tree, mover, simulator.list, simulator.random, settings);
    }
  }

  /** Returns whether no leaf can be selected until all that are out have been backed up. */
  public boolean needsAllScores() {
    return tree.awaitsRootPriors()
        || isForced()
        || (halving.hasBegun() && halving.roundLeft() == 0);
  }

  /**
   * Returns how many of the leaves that are left may be selected now.
   *
   * @param noise draws Gumbel's candidates, once in a search
   */
  public int admit(int leavesLeft, RandomStream noise) {
    if (tree.awaitsRootPriors()) {
      return 1;
    } else if (tree.shape.batched && isForced()) {
      return Math.min(leavesLeft, FORCED_LEAVES);
    } else if (!settings.is(Algorithm.GUMBEL)) {
      return leavesLeft;
    } else if (!halving.hasBegun()) {
      halving.begin(
          settings.get(SearchSettings.CONSIDERED),
          leavesLeft,
          noise,
          tree.shape.network ? settings.real(SearchSettings.GUMBEL_NOISE) : 1);
    } else if (halving.roundLeft() == 0) {
      halving.halve(valueWeight());
    }
    return halving.roundLeft();
  }

  /**
   * Returns a leaf, and takes the simulator from the root's position to the leaf's. Its random
   * stream must be of this search's family.
   *
   * @param number counts the search's leaves
   */
  public int select(Simulator simulator, int number) {
    simulator.random.start(number);
    settings.givePriors(simulator);
    return new Descent(tree, simulator, settings).run(halving);
  }

  /**
   * Returns the leaf just selected, or with a network its child that wins at once, if it has one.
   *
   * @param spare has room for a state from {@code at}
   */
  public int lookAhead(Simulator simulator, int leaf, int[] spare, int at) {
    TreeShape shape = tree.shape;
    boolean possible = shape.network && !shape.open && !shape.firstVersion;
    return possible && settings.has(SearchSettings.LOOKS_AHEAD)
        ? WinningMoves.descend(tree, simulator, leaf, spare, at)
        : leaf;
  }

  /**
   * Returns the seat that learns from the leaf last selected, in a game with hidden information.
   */
  public int learner() {
    return tree.shape.separate ? tree.learner() : 0;
  }

  /** Returns the key of the streams of a leaf's rollouts, given that of the search's own. */
  public static long leafKey(long key, int number) {
    return RandomStream.mix(~key) + number;
  }

  /** Writes the scores of a leaf that is proven or over, and returns false for any other. */
  public boolean scoreIfKnown(Simulator simulator, int leaf, int seats, int[] scores, int at) {
    boolean proven = tree.proven(leaf);
    if (!proven && !simulator.game.isOver()) {
      return false;
    }
    for (int seat = 0; seat < tree.shape.players; seat++) {
      scores[at + seat] =
          proven ? tree.outcome(leaf, seat) : seat < seats ? simulator.score(seat) : 0;
    }
    return true;
  }

  /** Takes a leaf's scores as {@link Tree#backUp} does. */
  public void backUp(int leaf, int[] scores, int at, boolean over, int learner) {
    if (tree.shape.network && tree.firstChild(leaf) != Tree.NONE) {
      int mover = tree.mover(tree.firstChild(leaf));
      tree.words[tree.estimateAt(leaf)] = scores[at + Math.max(mover, 0)];
    }
    tree.backUp(leaf, scores, at, over, learner);
    if (tree.shape.minimax) {
      Minimax.backUp(tree, leaf, scores, at);
    }
  }

  /** Returns whether the root is proven. */
  public boolean isSolved() {
    return tree.proven(tree.root);
  }

  /** Returns whether the choice needs no more leaves: it is solved, or forced and has a value. */
  public boolean isDecided() {
    return isSolved() || (isForced() && tree.visits(tree.firstChild(tree.root)) > 0);
  }

  private boolean isForced() {
    return tree.sibling(tree.firstChild(tree.root)) == Tree.NONE;
  }

  /** Returns whether the root is proven, but {@link #shorten} may still change the choice. */
  public boolean mayShorten() {
    return settings.has(SearchSettings.SHORTENS)
        && isSolved()
        && !isForced()
        && ProofShortener.isNeeded(tree);
  }

  /** Takes one step towards the shortest proof, with a simulator as for {@link #select}. */
  public void shorten(Simulator simulator) {
    simulator.random.start(tree.words[tree.root + Tree.VISITS]++);
    settings.givePriors(simulator);
    new ProofShortener(tree, simulator).step();
  }

  /** Returns the root's child to play. */
  public int choice() {
    int best = tree.bestChild(tree.root);
    return halving.hasBegun() ? halving.winner(best, valueWeight()) : best;
  }

  /** Returns what the search has made of a network's priors, once the root has them. */
  public ImprovedPolicy improvedPolicy() {
    return new ImprovedPolicy(tree);
  }

  private float valueWeight() {
    return tree.shape.network ? improvedPolicy().valueWeight : halving.valueWeight();
  }
}
