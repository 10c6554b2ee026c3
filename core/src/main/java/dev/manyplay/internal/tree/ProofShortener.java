package dev.manyplay.internal.tree;

import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Terminates;

/**
 * Makes the distance of a proven win or loss exact. The first proof need not be the shortest, and a
 * player that follows a long one may never get nearer to the end.
 *
 * <p>It asks whether the winners can force the root's outcome one move sooner, and asks again
 * whenever they can. A node is <em>quick</em> if its proof meets that limit, and <em>slow</em> if
 * none can. Each step walks down undecided nodes, adds one, and needs no evaluator.
 */
@Terminates
final class ProofShortener {
  /** In place of a child: one must be added. */
  private static final int UNTRIED = -1;

  private final Tree tree;
  private final Simulator simulator;

  ProofShortener(Tree tree, Simulator simulator) {
    this.tree = tree;
    this.simulator = simulator;
  }

  /** Returns whether a proven root may have a shorter proof, and the tree has room to look. */
  static boolean isNeeded(Tree tree) {
    boolean won = false;
    for (int seat = 0; seat < tree.shape.players; seat++) {
      won |= tree.outcome(tree.root, seat) == Simulator.SCORE_ONE;
    }
    int distance = tree.distance(tree.root);
    return won
        && distance > 1
        && distance < Tree.LONGEST_DISTANCE
        && !tree.isSlow(tree.root)
        && tree.hasRoom(tree.shape.guided ? tree.shape.maxMoves : 1);
  }

  /** The simulator must be at the root. */
  void step() {
    int node = tree.root;
    int left = tree.distance(node) - 1;
    boolean added = false;
    int child = next(node, left);
    while (child != Tree.NONE) {
      added = child == UNTRIED;
      node = added ? add(node) : child;
      left--;
      simulator.play(tree.move(node));
      if (simulator.game.isOver()) {
        for (int seat = 0; seat < tree.shape.players; seat++) {
          tree.words[node + Tree.SCORES + seat] =
              seat < simulator.seats() ? simulator.score(seat) : 0;
        }
        tree.markProven(node);
      } else if (left == 0 || simulator.player() == Game.CHANCE) {
        tree.markSlow(node);
      }
      child = added || isSlow(node) || isQuick(node, left) ? Tree.NONE : next(node, left);
    }
    for (; node != Tree.NONE; node = tree.parent(node), left++) {
      update(node, left);
    }
  }

  private int add(int node) {
    int player = simulator.player();
    simulator.listSomeMoves();
    if (!tree.shape.guided) {
      return tree.addUntried(node, player, simulator.list, simulator.random);
    }
    tree.expand(node, player, simulator.list);
    for (int child = tree.firstChild(node); child != Tree.NONE; child = tree.sibling(child)) {
      tree.setPrior(child, 1 / (float) simulator.list.size());
    }
    return tree.firstChild(node);
  }

  /**
   * Returns an undecided child, or none if the children decide the node. A winner tries all moves
   * alike, so short wins show first. A loser needs one defence, and keeps to the likeliest.
   */
  private int next(int node, int left) {
    int first = tree.firstChild(node);
    if (first == Tree.NONE) {
      return UNTRIED;
    }
    boolean winner = isWinner(tree.mover(first));
    int best = Tree.NONE;
    int bestRank = -1;
    for (int child = first; child != Tree.NONE; child = tree.sibling(child)) {
      boolean quick = isQuick(child, left - 1);
      if (quick || isSlow(child)) {
        if (quick == winner) {
          return Tree.NONE;
        }
      } else {
        int rank = winner ? simulator.random.nextBits() >>> 1 : resistance(child);
        best = rank > bestRank ? child : best;
        bestRank = Math.max(rank, bestRank);
      }
    }
    return tree.untried(node) != 0 && (winner || best == Tree.NONE) ? UNTRIED : best;
  }

  private int resistance(int node) {
    return tree.proven(node) ? tree.distance(node) : Tree.LONGEST_DISTANCE + tree.visits(node);
  }

  private void update(int node, int left) {
    int first = tree.firstChild(node);
    if (first == Tree.NONE || tree.isSlow(node)) {
      return;
    }
    if (tree.proven(node)) {
      measure(node, isWinner(tree.mover(first)));
    } else {
      tree.tryToProve(node, tree.mover(first));
    }
    if (!isQuick(node, left) && next(node, left) == Tree.NONE) {
      tree.markSlow(node);
    }
  }

  /** Takes a proven node's distance anew from the children that have its outcome. */
  private void measure(int node, boolean winner) {
    int distance = winner ? Tree.LONGEST_DISTANCE : 0;
    for (int child = tree.firstChild(node); child != Tree.NONE; child = tree.sibling(child)) {
      if (tree.proven(child) && endAlike(child, node)) {
        int through = tree.distance(child) + 1;
        distance = winner ? Math.min(distance, through) : Math.max(distance, through);
      }
    }
    tree.setDistance(node, distance);
  }

  private boolean isWinner(int seat) {
    return tree.outcome(tree.root, seat) == Simulator.SCORE_ONE;
  }

  private boolean isQuick(int node, int left) {
    return tree.proven(node) && tree.distance(node) <= left && endAlike(node, tree.root);
  }

  private boolean isSlow(int node) {
    return tree.isSlow(node) || (tree.proven(node) && !endAlike(node, tree.root));
  }

  private boolean endAlike(int one, int other) {
    boolean alike = true;
    for (int seat = 0; seat < tree.shape.players; seat++) {
      alike &= tree.outcome(one, seat) == tree.outcome(other, seat);
    }
    return alike;
  }
}
