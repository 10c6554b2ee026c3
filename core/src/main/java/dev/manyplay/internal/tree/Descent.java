package dev.manyplay.internal.tree;

import dev.manyplay.ExactMath;
import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.MoveList;

/**
 * The walk from a tree's root to a leaf, which plays its moves on a simulator. Seats choose by UCT,
 * or by PUCT in a guided tree, and chance by its weights. In an open tree only the moves that are
 * legal this time compete, each counted against how often it was legal (Cowling, Powley and
 * Whitehouse, 2012).
 */
@Terminates
final class Descent {
  private static final float UNVISITED = 0x1p30f;
  private static final float LOST = -1;
  private static final float SETTLED = -2;

  private final Tree tree;
  private final Simulator simulator;
  private final float virtualLoss;
  private final float minimaxWeight;
  private final float exploration;

  /** How many children the last choice found legal. */
  private int offered;

  Descent(Tree tree, Simulator simulator, SearchSettings settings) {
    this.tree = tree;
    this.simulator = simulator;
    exploration = settings.real(SearchSettings.EXPLORATION);
    virtualLoss = tree.shape.batched ? settings.real(SearchSettings.VIRTUAL_LOSS) : 0;
    minimaxWeight = tree.shape.minimax ? settings.real(SearchSettings.MINIMAX_WEIGHT) : 0;
  }

  /** Returns the leaf. Once it has begun, sequential halving chooses at the root. */
  int run(Halving rounds) {
    boolean halving = rounds.hasBegun();
    TreeShape shape = tree.shape;
    if (simulator.hidden) {
      simulator.redraw(tree.mover(tree.firstChild(tree.root)));
    }
    int node = tree.root;
    tree.addPending(node, 1);
    int added = 0;
    boolean deeper = true;
    while (deeper) {
      int player = simulator.player();
      if (shape.open || player == Game.CHANCE || (!shape.guided && tree.untried(node) != 0)) {
        simulator.listSomeMoves();
      }
      int child = choose(node, player);
      if (halving && node == tree.root && child != Tree.NONE) {
        child = rounds.next();
      }
      deeper = child != Tree.NONE;
      if (deeper) {
        node = child;
        boolean fresh = tree.visits(node) + tree.pending(node) == 0;
        tree.addPending(node, 1);
        simulator.play(tree.move(node));
        deeper = (!fresh || shape.network) && !tree.proven(node) && !simulator.game.isOver();
        if (shape.network && fresh && deeper) {
          deeper = simulator.player() == Game.CHANCE && added++ < TreeShape.CHANCE_NODES;
        }
      }
    }
    return node;
  }

  /** Returns the child to visit, new or not, or none if the node itself is the leaf. */
  private int choose(int node, int player) {
    TreeShape shape = tree.shape;
    MoveList legal = simulator.list;
    if (player == Game.CHANCE) {
      int move = legal.move(legal.pickIndex(simulator.random));
      int child = tree.find(node, move, player);
      return child == Tree.NONE && tree.hasRoom(1) ? tree.add(node, move, player) : child;
    }
    if (shape.guided && !tree.hasPriors(node)) {
      return Tree.NONE;
    }
    if (!shape.open && tree.untried(node) != 0) {
      return tree.hasRoom(1) ? tree.addUntried(node, player, legal, simulator.random) : Tree.NONE;
    }
    int best = shape.guided ? byPuct(node, player) : byUct(node, player);
    return shape.open ? widen(node, player, best) : best;
  }

  private int byUct(int node, int player) {
    float logVisits = ExactMath.log((float) Math.max(tree.visits(node) + tree.pending(node), 1));
    int best = Tree.NONE;
    float bestScore = Float.NEGATIVE_INFINITY;
    offered = 0;
    for (int child = tree.firstChild(node); child != Tree.NONE; child = tree.sibling(child)) {
      if (offers(child, player)) {
        int tries = tree.visits(child) + tree.pending(child);
        if (tree.shape.open) {
          tree.words[child + Tree.WEIGHT]++;
          logVisits = ExactMath.log((float) tree.words[child + Tree.WEIGHT]);
        }
        float score = UNVISITED;
        if (tree.proven(child)) {
          score = provenScore(node, child);
        } else if (tries > 0) {
          score = worth(child, player) + exploration * (float) Math.sqrt(logVisits / (float) tries);
        }
        if (score > bestScore) {
          bestScore = score;
          best = child;
        }
      }
    }
    return best;
  }

  /** An unvisited move is worth the mean of its siblings' visits and a first estimate. */
  private int byPuct(int node, int player) {
    float reach = exploration * (float) Math.sqrt((float) (tree.visits(node) + tree.pending(node)));
    int best = Tree.NONE;
    int likeliest = Tree.NONE;
    float bestScore = Float.NEGATIVE_INFINITY;
    float total = tree.shape.network ? tree.estimate(node) : 0.5f;
    float visits = 1;
    offered = 0;
    for (int child = tree.firstChild(node); child != Tree.NONE; child = tree.sibling(child)) {
      if (offers(child, player)) {
        int tries = tree.visits(child) + tree.pending(child);
        if (tries > 0) {
          float score =
              tree.proven(child)
                  ? provenScore(node, child)
                  : mean(child) + reach * tree.prior(child) / (float) (tries + 1);
          total += tree.value(child) * (float) tree.visits(child);
          visits += (float) tree.visits(child);
          if (score > bestScore) {
            bestScore = score;
            best = child;
          }
        } else if (likeliest == Tree.NONE || tree.prior(child) > tree.prior(likeliest)) {
          likeliest = child;
        }
      }
    }
    boolean explore =
        likeliest != Tree.NONE && total / visits + reach * tree.prior(likeliest) > bestScore;
    return explore ? likeliest : best;
  }

  private float worth(int node, int mover) {
    float mean = mean(node);
    if (!tree.shape.minimax) {
      return mean;
    }
    float minimax = (float) tree.words[tree.minimaxAt(node) + mover] * 0x1p-24f;
    return mean + minimaxWeight * (minimax - mean);
  }

  private float mean(int node) {
    float visits = (float) Math.max(tree.visits(node), 1);
    return tree.sum(node)
        / (tree.shape.batched ? visits + virtualLoss * (float) tree.pending(node) : visits);
  }

  /** A proof needs no exploring, and at the root nothing above would learn from another visit. */
  private float provenScore(int node, int child) {
    float value = (float) tree.outcome(child, tree.mover(child)) * 0x1p-24f;
    return node == tree.root ? SETTLED : value == 0 ? LOST : value;
  }

  private boolean offers(int child, int player) {
    if (!tree.shape.open) {
      return true;
    }
    MoveList legal = simulator.list;
    int move = tree.move(child);
    int index = tree.mover(child) == player ? 0 : legal.size();
    while (index < legal.size() && legal.move(index) != move) {
      index++;
    }
    offered += index < legal.size() ? 1 : 0;
    return index < legal.size();
  }

  /** In an open tree, prefers a legal move that has no child yet. */
  private int widen(int node, int player, int best) {
    MoveList legal = simulator.list;
    int count = legal.size();
    if (node == tree.root) {
      if (offered != count || offered != tree.children(node)) {
        throw new IllegalStateException(
            "determinize() changed the legal moves of the player who observes");
      }
      return best;
    }
    if (offered >= count || !tree.hasRoom(1)) {
      return best;
    }
    int skip = simulator.random.nextInt(count - offered);
    for (int i = 0; i < count; i++) {
      if (tree.find(node, legal.move(i), player) == Tree.NONE) {
        if (skip == 0) {
          int child = tree.add(node, legal.move(i), player);
          tree.words[child + Tree.WEIGHT] =
              tree.shape.guided ? Float.floatToIntBits(1 / (float) count) : 1;
          return child;
        }
        skip--;
      }
    }
    return best;
  }
}
