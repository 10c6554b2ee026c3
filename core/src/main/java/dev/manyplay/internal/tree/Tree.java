package dev.manyplay.internal.tree;

import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.Words;

/**
 * A view of a search tree in a run of words, on the host or in device memory.
 *
 * <p>A node is the offset of its words. It stands for a move, and holds the statistics of the seat
 * that made it. Children are a linked list, so a simulation adds one node whatever the branching.
 * The words of a score sum become the scores of every seat once the node is proven, and the top
 * bits of the first hold its <em>distance</em>: the moves to the end that its proof takes.
 */
@Terminates
public final class Tree {
  public static final int NONE = 0;

  /** What {@link #untried} is until the node's moves have been listed. */
  static final int UNLISTED = (1 << 17) - 1;

  static final int FREE = 0;
  static final int LIMIT = 1;
  static final int HALVING = 2;
  public static final int HEADER_WORDS = HALVING + Halving.WORDS;

  static final int SIBLING = 0;
  static final int INFO = 1;
  static final int VISITS = 2;
  static final int CHILD = 3;
  static final int PARENT = 4;
  static final int MOVE = 5;

  /** A prior if guided, else how often the move was legal if open, else the next untried index. */
  static final int WEIGHT = 6;

  static final int SCORES = 7;

  /** In a separate tree, the visits that the mover has learnt from. */
  private static final int SAMPLES = SCORES + 2;

  /** Longer proofs count as this long. */
  static final int LONGEST_DISTANCE = 127;

  private static final int DISTANCE_SHIFT = 25;
  private static final int SCORE_MASK = (1 << DISTANCE_SHIFT) - 1;

  /** Puts proven wins above, and proven losses below, all values with a bias. */
  private static final float DECISIVE = 64;

  // INFO holds the mover plus one, these flags, and the count of untried moves.
  private static final int MOVER_MASK = 0xFF;
  private static final int PROVEN = 1 << 8;
  private static final int HAS_PRIORS = 1 << 9;
  static final int SLOW = 1 << 10;
  private static final int UNTRIED_SHIFT = 11;

  /** A prime above any count of moves, so stepping by it visits every index once. */
  private static final int STRIDE = 1_000_003;

  public final int root;
  final int[] words;
  final int base;
  public final TreeShape shape;

  public Tree(int[] words, int base, TreeShape shape) {
    this.words = words;
    this.base = base;
    this.shape = shape;
    root = base + HEADER_WORDS;
  }

  /** Leaves only a root, in a tree that may take {@code capacity} words with its header. */
  public void clear(int capacity) {
    words[base + FREE] = root + shape.nodeWords;
    words[base + LIMIT] = base + capacity;
    initialise(root, NONE, 0, Game.CHANCE);
  }

  public int usedWords() {
    return words[base + FREE] - base;
  }

  public boolean hasRoom(int nodes) {
    return nodes * shape.nodeWords <= words[base + LIMIT] - words[base + FREE];
  }

  public int firstChild(int node) {
    return words[node + CHILD];
  }

  public int sibling(int node) {
    return words[node + SIBLING];
  }

  public int parent(int node) {
    return words[node + PARENT];
  }

  public int child(int node, int index) {
    int child = firstChild(node);
    for (int i = 0; i < index; i++) {
      child = sibling(child);
    }
    return child;
  }

  public int children(int node) {
    int count = 0;
    for (int child = firstChild(node); child != NONE; child = sibling(child)) {
      count++;
    }
    return count;
  }

  public int move(int node) {
    return words[node + MOVE];
  }

  public int mover(int node) {
    return (words[node + INFO] & MOVER_MASK) - 1;
  }

  public int visits(int node) {
    return words[node + VISITS];
  }

  /** Returns the visits that make up the node's value. */
  int samples(int node) {
    return shape.separate ? words[node + SAMPLES] : visits(node);
  }

  /** In a separate tree, the learner of the last descent. It lies in a word that no root needs. */
  int learner() {
    return words[root + SAMPLES];
  }

  void setLearner(int seat) {
    words[root + SAMPLES] = seat;
  }

  /** Returns the bias of a root's child, and 0 for any other node. */
  float bias(int node) {
    return shape.biased ? Float.intBitsToFloat(words[node + shape.biasWord]) : 0;
  }

  /** Returns the value with the node's bias. */
  float biased(float value, int node) {
    return shape.biased ? value + bias(node) : value;
  }

  void setBias(int node, float bias) {
    words[node + shape.biasWord] = Float.floatToIntBits(bias);
  }

  public boolean proven(int node) {
    return (words[node + INFO] & PROVEN) != 0;
  }

  /** Returns a seat's score at a proven node, in fixed point. */
  public int outcome(int node, int seat) {
    return shape.firstVersion
        ? words[node + SCORES + seat]
        : words[node + SCORES + seat] & SCORE_MASK;
  }

  void markProven(int node) {
    words[node + INFO] |= PROVEN;
  }

  /** Returns the distance of a proven node. */
  int distance(int node) {
    return words[node + SCORES] >>> DISTANCE_SHIFT;
  }

  void setDistance(int node, int distance) {
    words[node + SCORES] =
        outcome(node, 0) | (Math.min(distance, LONGEST_DISTANCE) << DISTANCE_SHIFT);
  }

  /** Returns whether {@link ProofShortener} has found no quick proof to exist here. */
  boolean isSlow(int node) {
    return (words[node + INFO] & SLOW) != 0;
  }

  void markSlow(int node) {
    words[node + INFO] |= SLOW;
  }

  /** Returns the mover's proven or mean score, or 0 before the first visit. */
  public float value(int node) {
    return proven(node)
        ? (float) outcome(node, mover(node)) * 0x1p-24f
        : sum(node) / (float) Math.max(samples(node), 1);
  }

  float sum(int node) {
    float sum = (float) Words.getLong(words, node + SCORES) * 0x1p-24f;
    return shape.pooled ? OwnResults.limit(this, node, sum) : sum;
  }

  /** Returns the simulations through a node that await their scores. */
  int pending(int node) {
    return shape.batched ? words[node + shape.nodeWords - 1] : 0;
  }

  void addPending(int node, int count) {
    if (shape.batched) {
      words[node + shape.nodeWords - 1] += count;
    }
  }

  /** Returns where a node's scores of {@link Minimax} begin. */
  int minimaxAt(int node) {
    return node + shape.nodeWords - 1 - shape.players;
  }

  int untried(int node) {
    return words[node + INFO] >>> UNTRIED_SHIFT;
  }

  boolean hasPriors(int node) {
    return (words[node + INFO] & HAS_PRIORS) != 0;
  }

  /** Returns the score that a network expects for the player who moves at a node. */
  public float estimate(int node) {
    return (float) words[estimateAt(node)] * 0x1p-24f;
  }

  int estimateAt(int node) {
    return node + shape.nodeWords - (shape.batched ? 2 : 1);
  }

  public float prior(int node) {
    return Float.intBitsToFloat(words[node + WEIGHT]);
  }

  /** Returns the child for a seat's move, or {@link #NONE}. */
  public int find(int node, int move, int mover) {
    int child = firstChild(node);
    while (child != NONE && (move(child) != move || mover(child) != mover)) {
      child = sibling(child);
    }
    return child;
  }

  /** Adds a child; there must be room. */
  int add(int parent, int move, int mover) {
    int node = words[base + FREE];
    words[base + FREE] = node + shape.nodeWords;
    initialise(node, parent, move, mover);
    words[node + SIBLING] = firstChild(parent);
    words[parent + CHILD] = node;
    return node;
  }

  /** Adds a child to a node of an open tree, for one of so many moves that are legal this time. */
  int addOffered(int parent, int move, int mover, int moves) {
    int child = add(parent, move, mover);
    words[child + WEIGHT] = shape.guided ? Float.floatToIntBits(1 / (float) moves) : 1;
    return child;
  }

  private void initialise(int node, int parent, int move, int mover) {
    words[node + SIBLING] = NONE;
    words[node + INFO] = (mover + 1) | (UNLISTED << UNTRIED_SHIFT);
    words[node + VISITS] = 0;
    words[node + CHILD] = NONE;
    words[node + PARENT] = parent;
    words[node + MOVE] = move;
    for (int i = WEIGHT; i < shape.nodeWords; i++) {
      words[node + i] = 0;
    }
  }

  /** Adds the next untried move, in an order that starts at random; there must be room. */
  int addUntried(int node, int mover, MoveList legal, RandomStream random) {
    int count = legal.size();
    int untried = untried(node);
    int index = words[node + WEIGHT];
    if (untried == UNLISTED) {
      untried = count;
      index = random.nextInt(count);
    }
    words[node + WEIGHT] = (index + STRIDE) % count;
    setUntried(node, untried - 1);
    return add(node, legal.move(index), mover);
  }

  private void setUntried(int node, int untried) {
    int kept = words[node + INFO] & ((1 << UNTRIED_SHIFT) - 1);
    words[node + INFO] = kept | (untried << UNTRIED_SHIFT);
  }

  /** Gives the root a child for every legal move that has none; there must be room. */
  void expandRoot(int mover, MoveList legal, RandomStream random) {
    while (untried(root) != 0) {
      addUntried(root, mover, legal, random);
    }
  }

  /**
   * Gives a node of a guided tree its moves and their priors, unless it has them or lacks room.
   *
   * @param priors as many as {@code count}, adding up to 1
   */
  public void guide(int node, int mover, int[] moves, float[] priors, int at, int count) {
    boolean bare = firstChild(node) == NONE;
    if (hasPriors(node) || proven(node) || (node != root && !hasRoom(count))) {
      return;
    }
    for (int i = count - 1; i >= 0; i--) {
      int child = bare ? NONE : find(node, moves[at + i], mover);
      if (child == NONE && node != root) {
        child = add(node, moves[at + i], mover);
      }
      if (child != NONE) {
        setPrior(child, priors[at + i]);
      }
    }
    setUntried(node, 0);
    words[node + INFO] |= HAS_PRIORS;
  }

  /**
   * Readies a leaf for {@link #setPrior} on each child, and returns false if it has its priors or
   * no room for children. It does what {@link #guide} does, with no copy of the moves.
   */
  public boolean expand(int node, int mover, MoveList legal) {
    if (hasPriors(node) || (node != root && !hasRoom(legal.size()))) {
      return false;
    }
    // The root has had its children from the start.
    for (int i = node == root ? -1 : legal.size() - 1; i >= 0; i--) {
      add(node, legal.move(i), mover);
    }
    setUntried(node, 0);
    words[node + INFO] |= HAS_PRIORS;
    return true;
  }

  public void setPrior(int node, float prior) {
    words[node + WEIGHT] = Float.floatToIntBits(prior);
  }

  /** Returns whether the root of a guided tree must be evaluated before anything below it. */
  boolean awaitsRootPriors() {
    return shape.guided && !hasPriors(root);
  }

  /**
   * Adds a leaf's scores to every node from it to the root.
   *
   * @param scores in fixed point, from {@code at}, one for each seat that the game can have
   * @param over whether the game had ended at the leaf, which proves it in a closed tree
   * @param learner in a separate tree, the seat whose sums take the scores, or every seat
   */
  void backUp(int leaf, int[] scores, int at, boolean over, int learner) {
    if (over && !shape.open) {
      for (int seat = 0; seat < shape.players; seat++) {
        words[leaf + SCORES + seat] = scores[at + seat];
      }
      markProven(leaf);
    }
    boolean blind = shape.pooled && learner == OpponentModel.EVERY_SEAT;
    if (shape.pooled && !blind) {
      OwnResults.backUp(this, leaf, learner, scores[at + learner]);
    }
    int node = leaf;
    while (node != NONE) {
      int parent = words[node + PARENT];
      int mover = mover(node);
      words[node + VISITS]++;
      addPending(node, -1);
      if ((shape.separate && !blind) ? mover == learner : mover != Game.CHANCE) {
        if (shape.separate) {
          words[node + SAMPLES]++;
        }
        if (!proven(node)) {
          long sum = Words.getLong(words, node + SCORES) + scores[at + mover];
          Words.putLong(words, node + SCORES, sum);
        } else if (parent != NONE && !proven(parent)) {
          tryToProve(parent, mover);
        }
      }
      node = parent;
    }
  }

  /** Takes back the virtual losses of a leaf whose scores will never come. */
  public void abandon(int leaf) {
    addPendingToPath(leaf, -1);
  }

  void addPendingToPath(int leaf, int count) {
    for (int node = leaf; node != NONE; node = words[node + PARENT]) {
      addPending(node, count);
    }
  }

  /** A node is proven by a move that scores 1 for the mover, or else by the best of all moves. */
  void tryToProve(int node, int mover) {
    boolean complete = untried(node) == 0;
    int best = NONE;
    long bestRank = -1;
    for (int child = firstChild(node); child != NONE; child = sibling(child)) {
      if (!proven(child)) {
        complete = false;
      } else if (proofRank(child, mover) > bestRank) {
        bestRank = proofRank(child, mover);
        best = child;
      }
    }
    if (complete || (best != NONE && outcome(best, mover) == Simulator.SCORE_ONE)) {
      for (int seat = 0; seat < shape.players; seat++) {
        words[node + SCORES + seat] = outcome(best, seat);
      }
      if (!shape.firstVersion) {
        setDistance(node, distance(best) + 1);
      }
      markProven(node);
    }
  }

  /** Ranks by the mover's score, and then the soonest win or else the latest end. */
  private long proofRank(int node, int mover) {
    int score = outcome(node, mover);
    if (shape.firstVersion) {
      return score;
    }
    int lateness =
        score == Simulator.SCORE_ONE ? LONGEST_DISTANCE - distance(node) : distance(node);
    return (long) score * (LONGEST_DISTANCE + 1) + lateness;
  }

  /**
   * Returns the child to play, or {@link #NONE} at a leaf: the most visited of the unproven, unless
   * a proven one is worth more. A proven loss comes last.
   */
  public int bestChild(int node) {
    int estimated = NONE;
    int estimatedVisits = node == root ? -1 : 0;
    float estimate = Float.POSITIVE_INFINITY;
    int solved = NONE;
    int solvedRank = 0;
    float solution = Float.NEGATIVE_INFINITY;
    for (int child = firstChild(node); child != NONE; child = sibling(child)) {
      boolean chosen = mover(child) != Game.CHANCE;
      int visits = visits(child);
      float value = chosen ? value(child) : 0;
      if (chosen && proven(child)) {
        // Win soon, and lose late. In version 1 a proof's visits stand in for its distance.
        int length = shape.firstVersion ? visits : 2 * distance(child) + (isSlow(child) ? 1 : 0);
        int rank = value == 1 ? -length : length;
        if (shape.biased) {
          value = value == 1 ? DECISIVE : value == 0 ? -DECISIVE : value + bias(child);
        }
        if (value > solution || (value == solution && rank > solvedRank)) {
          solved = child;
          solvedRank = rank;
          solution = value;
        }
      } else {
        value = biased(shape.guided && visits == 0 ? prior(child) : value, child);
        if (visits > estimatedVisits || (visits == estimatedVisits && value > estimate)) {
          estimated = child;
          estimatedVisits = visits;
          estimate = value;
        }
      }
    }
    boolean certain = estimated == NONE || proven(node) || solution > estimate;
    return certain && solved != NONE ? solved : estimated;
  }
}
