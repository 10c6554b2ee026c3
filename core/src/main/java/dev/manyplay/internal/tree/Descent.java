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
  /** Above any score with its exploration, yet small enough for a bias to show. */
  private static final float UNVISITED = 0x1p14f;

  private static final float LOST = -1;

  /** Below any score with a bias. */
  private static final float SETTLED = -64;

  /** Its multiples fill 32 bits evenly, so the first replies to a move come in fair shares. */
  private static final int GOLDEN_RATIO = 0x9E37_79B9;

  private static final int SPREAD_STREAM = -4;

  /** In a pooled tree, the most exploration by default, in standard deviations of the results. */
  private static final float DEVIATIONS = 1.5f;

  private final Tree tree;
  private final Simulator simulator;
  private final float virtualLoss;
  private final float minimaxWeight;
  private float exploration;

  /** How many children the last choice found legal. */
  private int offered;

  private int chanceNodes;

  /** Whether the simulator has listed the moves to choose from; if not, all children are legal. */
  private boolean listed = true;

  /** Whether the simulation has become a blind one of {@link OpponentModel}. */
  private boolean blind;

  Descent(Tree tree, Simulator simulator, SearchSettings settings) {
    this.tree = tree;
    this.simulator = simulator;
    exploration = settings.exploration();
    if (tree.shape.pooled && settings.has(SearchSettings.AUTOMATIC_EXPLORATION)) {
      exploration = Math.min(exploration, DEVIATIONS * OwnResults.deviation(tree));
    }
    virtualLoss =
        tree.shape.batched ? BatchDefaults.virtualLoss(tree.shape, settings.rolloutsPerLeaf()) : 0;
    minimaxWeight =
        tree.shape.minimax ? BatchDefaults.minimaxWeight(settings.rolloutsPerLeaf()) : 0;
  }

  /** Returns the leaf. Once it has begun, sequential halving chooses at the root. */
  int run(Halving rounds) {
    TreeShape shape = tree.shape;
    if (shape.separate) {
      return runSeparately(rounds);
    }
    boolean halving = rounds.hasBegun();
    if (simulator.hidden) {
      simulator.redraw(tree.mover(tree.firstChild(tree.root)));
    }
    int node = tree.root;
    tree.addPending(node, 1);
    boolean deeper = true;
    while (deeper) {
      int player = simulator.player();
      if (shape.open || player == Game.CHANCE || (!shape.guided && tree.untried(node) != 0)) {
        simulator.listSomeMoves();
      }
      int child = choose(node, player);
      if (halving && node == tree.root && child != Tree.NONE) {
        child = candidate(rounds, child);
      }
      deeper = child != Tree.NONE;
      if (deeper) {
        node = child;
        deeper = enter(node);
      }
    }
    return node;
  }

  /**
   * The same in a separate tree. The root's move comes first, so that the n-th visits of all its
   * moves can share their deal and their replies, and differ by less noise.
   */
  private int runSeparately(Halving rounds) {
    int node = tree.root;
    int learner = tree.mover(tree.firstChild(node));
    int pupil = learner;
    boolean goesBlind = false;
    int spread = 0;
    tree.addPending(node, 1);
    int child = Tree.NONE;
    if (!tree.awaitsRootPriors()) {
      listed = false;
      child = tree.shape.guided ? byPuct(node, learner) : byUct(node, learner);
      listed = true;
      child = rounds.hasBegun() ? rounds.next() : child;
      int visit = tree.visits(child) + tree.pending(child);
      int predictions = visit;
      if (!tree.shape.pooled) {
        pupil = OpponentModel.pupil(learner, simulator.seats(), visit);
      } else if (OpponentModel.isRipe(tree, child, simulator.seats(), visit)) {
        goesBlind = visit % OpponentModel.SHARE != 0;
        predictions = visit / OpponentModel.SHARE;
      }
      simulator.random.start(SPREAD_STREAM);
      spread = simulator.random.nextBits() + predictions * GOLDEN_RATIO;
      simulator.random.start(visit);
    }
    boolean deeper = true;
    while (deeper) {
      int player = simulator.player();
      if (tree.shape.pooled) {
        if (goesBlind && player != learner && player != Game.CHANCE) {
          blind = true;
          exploration = OpponentModel.BLIND_EXPLORATION;
          learner = player;
        }
      } else if (player == pupil && player != learner) {
        learner = pupil;
        exploration = OpponentModel.EXPLORATION;
      }
      if (player == learner) {
        simulator.redraw(player);
      }
      simulator.listSomeMoves();
      if (node == tree.root) {
        checkRoot(player);
      } else if (player == learner || player == Game.CHANCE) {
        child = choose(node, player);
      } else {
        float uniform = (float) (spread >>> 8) * 0x1p-24f;
        child = new OpponentModel(tree, simulator.list).predict(node, player, uniform);
        spread = simulator.random.nextBits();
      }
      deeper = child != Tree.NONE;
      if (deeper) {
        node = child;
        deeper = enter(node);
      }
    }
    tree.setLearner(isBlind() ? OpponentModel.EVERY_SEAT : learner);
    return node;
  }

  /** Plays a node's move, and returns whether the leaf lies further on. */
  private boolean enter(int node) {
    TreeShape shape = tree.shape;
    boolean fresh = tree.visits(node) + tree.pending(node) == 0;
    tree.addPending(node, 1);
    simulator.play(tree.move(node));
    boolean deeper = (!fresh || shape.network) && !tree.proven(node) && !simulator.game.isOver();
    if (shape.network && fresh && deeper) {
      deeper = simulator.player() == Game.CHANCE && chanceNodes++ < TreeShape.CHANCE_NODES;
    }
    return deeper;
  }

  /** A proven candidate gives its turn to the tree's own choice, which may be no candidate. */
  private int candidate(Halving rounds, int otherwise) {
    int next = rounds.next();
    return !tree.shape.firstVersion && tree.proven(next) ? otherwise : next;
  }

  /** Returns the simulations that have passed a node. Only version 1 counts the current one. */
  private int passed(int node) {
    boolean counted = tree.shape.batched && !tree.shape.firstVersion;
    return tree.visits(node) + tree.pending(node) - (counted ? 1 : 0);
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
    float logVisits = ExactMath.log((float) Math.max(passed(node), 1));
    int best = Tree.NONE;
    float bestScore = Float.NEGATIVE_INFINITY;
    offered = 0;
    for (int child = tree.firstChild(node); child != Tree.NONE; child = tree.sibling(child)) {
      if (offers(child, player)) {
        int tries = samples(child) + tree.pending(child);
        if (tree.shape.open) {
          tree.words[child + Tree.WEIGHT]++;
          logVisits = ExactMath.log((float) tree.words[child + Tree.WEIGHT]);
        }
        float score = tree.biased(UNVISITED, child);
        if (tree.proven(child)) {
          score = provenScore(node, child);
        } else if (tries > 0) {
          score =
              tree.biased(worth(child, player), child)
                  + exploration * (float) Math.sqrt(logVisits / (float) tries);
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
    float reach = exploration * (float) Math.sqrt((float) passed(node));
    int best = Tree.NONE;
    int likeliest = Tree.NONE;
    float bestScore = Float.NEGATIVE_INFINITY;
    float total = tree.shape.network ? tree.estimate(node) : 0.5f;
    float visits = 1;
    offered = 0;
    for (int child = tree.firstChild(node); child != Tree.NONE; child = tree.sibling(child)) {
      if (offers(child, player)) {
        int tries = tree.samples(child) + tree.pending(child);
        if (tries > 0) {
          float score =
              tree.proven(child)
                  ? provenScore(node, child)
                  : tree.biased(mean(child), child)
                      + reach * tree.prior(child) / (float) (tries + 1);
          total += tree.value(child) * (float) tree.samples(child);
          visits += (float) tree.samples(child);
          if (score > bestScore) {
            bestScore = score;
            best = child;
          }
        } else if (likeliest == Tree.NONE || appeal(child, reach) > appeal(likeliest, reach)) {
          likeliest = child;
        }
      }
    }
    boolean explore =
        likeliest != Tree.NONE
            && tree.biased(total / visits + reach * tree.prior(likeliest), likeliest) > bestScore;
    return explore ? likeliest : best;
  }

  private float appeal(int unvisited, float reach) {
    float prior = tree.prior(unvisited);
    return tree.shape.biased ? reach * prior + tree.bias(unvisited) : prior;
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
    float visits = (float) Math.max(samples(node), 1);
    return (isBlind() ? OwnResults.blindSum(tree, node) : tree.sum(node))
        / (tree.shape.batched ? visits + virtualLoss * (float) tree.pending(node) : visits);
  }

  private int samples(int node) {
    return isBlind() ? OwnResults.blindSamples(tree, node) : tree.samples(node);
  }

  private boolean isBlind() {
    return tree.shape.pooled && blind;
  }

  /** A proof needs no exploring, and at the root nothing above would learn from another visit. */
  private float provenScore(int node, int child) {
    float value = (float) tree.outcome(child, tree.mover(child)) * 0x1p-24f;
    return node == tree.root ? SETTLED : value == 0 ? LOST : value;
  }

  private boolean offers(int child, int player) {
    if (!tree.shape.open || !listed) {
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

  private void checkRoot(int player) {
    offered = 0;
    for (int child = tree.firstChild(tree.root); child != Tree.NONE; child = tree.sibling(child)) {
      offers(child, player);
    }
    checkOffered();
  }

  private void checkOffered() {
    if (offered != simulator.list.size() || offered != tree.children(tree.root)) {
      throw new IllegalStateException(
          "determinize() changed the legal moves of the player who observes");
    }
  }

  /** In an open tree, prefers a legal move that has no child yet. */
  private int widen(int node, int player, int best) {
    MoveList legal = simulator.list;
    int count = legal.size();
    if (node == tree.root) {
      checkOffered();
      return best;
    }
    if (offered >= count || !tree.hasRoom(1)) {
      return best;
    }
    int skip = simulator.random.nextInt(count - offered);
    for (int i = 0; i < count; i++) {
      if (tree.find(node, legal.move(i), player) == Tree.NONE) {
        if (skip == 0) {
          return tree.addOffered(node, legal.move(i), player, count);
        }
        skip--;
      }
    }
    return best;
  }
}
