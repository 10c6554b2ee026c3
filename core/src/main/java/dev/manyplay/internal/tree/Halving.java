package dev.manyplay.internal.tree;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.RandomStream;

/**
 * Sequential halving over root moves drawn by the Gumbel top-k trick (Danihelka, Guez,
 * Schrittwieser and Silver, 2022). Its state lies in the tree's header.
 */
@Terminates
public final class Halving {
  public static final int MAX_CANDIDATES = 64;

  private static final int ALIVE = 0;
  private static final int BUDGET_LEFT = 1;
  private static final int ROUND_LEFT = 2;

  /** Pairs of a node and the bits of its Gumbel noise plus logit and bias. */
  private static final int CANDIDATES = 3;

  static final int WORDS = CANDIDATES + 2 * MAX_CANDIDATES;

  /** The paper's c_visit: how much values outweigh noise before any visit. */
  static final int VALUE_WEIGHT = 50;

  private final Tree tree;
  private final int[] words;
  private final int at;

  Halving(Tree tree) {
    this.tree = tree;
    words = tree.words;
    at = tree.base + Tree.HALVING;
  }

  void reset() {
    words[at + ALIVE] = 0;
  }

  boolean hasBegun() {
    return words[at + ALIVE] != 0;
  }

  /** Draws at most {@code considered} of the root's children, to share {@code budget} leaves. */
  void begin(int considered, int budget, RandomStream random, float noiseScale) {
    int wanted = Math.max(1, Math.min(considered, budget));
    int count = 0;
    for (int node = tree.firstChild(tree.root); node != Tree.NONE; node = tree.sibling(node)) {
      float uniform = ((float) (random.nextBits() >>> 9) + 0.5f) * 0x1p-23f;
      float noise = -ExactMath.log(-ExactMath.log(uniform));
      float key = tree.shape.guided ? noiseScale * noise + ExactMath.log(tree.prior(node)) : noise;
      key = tree.shape.biased ? key + VALUE_WEIGHT * tree.bias(node) : key;
      if (count < wanted || key > key(count - 1)) {
        count = Math.min(count + 1, wanted);
        int place = count - 1;
        while (place > 0 && key(place - 1) < key) {
          put(place, node(place - 1), key(place - 1));
          place--;
        }
        put(place, node, key);
      }
    }
    words[at + ALIVE] = count;
    words[at + BUDGET_LEFT] = budget;
    planRound();
  }

  /** Returns the leaves left in this round. The next round needs the scores of all of them. */
  int roundLeft() {
    return words[at + ROUND_LEFT];
  }

  /** Keeps the better half of the candidates, and starts their round. */
  void halve(float valueWeight) {
    rank(valueWeight);
    words[at + ALIVE] = (words[at + ALIVE] + 1) / 2;
    planRound();
  }

  /** Returns the root child of the next leaf; the round must have leaves left. */
  int next() {
    words[at + BUDGET_LEFT]--;
    words[at + ROUND_LEFT]--;
    return node(words[at + ROUND_LEFT] % words[at + ALIVE]);
  }

  /** Returns the child to play, given the one that the tree would choose by visits and proofs. */
  int winner(int byVisits, float weight) {
    int best = 0;
    float bestScore = Float.NEGATIVE_INFINITY;
    for (int i = 0; i < words[at + ALIVE]; i++) {
      float score = score(i, weight);
      best = score > bestScore ? i : best;
      bestScore = Math.max(score, bestScore);
    }
    return tree.proven(tree.root) || isLost(node(best)) ? byVisits : node(best);
  }

  private boolean isLost(int node) {
    return tree.proven(node) && tree.outcome(node, tree.mover(node)) == 0;
  }

  private void planRound() {
    int alive = words[at + ALIVE];
    int budget = words[at + BUDGET_LEFT];
    int rounds = 32 - Integer.numberOfLeadingZeros(alive - 1);
    int share = rounds <= 1 ? budget : Math.max(1, budget / (rounds * alive)) * alive;
    words[at + ROUND_LEFT] = Math.min(share, budget);
  }

  private void rank(float weight) {
    for (int i = 1; i < words[at + ALIVE]; i++) {
      int node = node(i);
      float key = key(i);
      float score = score(i, weight);
      int place = i;
      while (place > 0 && score(place - 1, weight) < score) {
        put(place, node(place - 1), key(place - 1));
        place--;
      }
      put(place, node, key);
    }
  }

  float valueWeight() {
    int most = 0;
    for (int i = 0; i < words[at + ALIVE]; i++) {
      most = Math.max(most, tree.visits(node(i)));
    }
    return (float) VALUE_WEIGHT + (float) most;
  }

  private float score(int candidate, float weight) {
    int node = node(candidate);
    if (!tree.shape.firstVersion && isLost(node)) {
      return -Float.MAX_VALUE;
    }
    float score = key(candidate) + weight * tree.value(node);
    // The key has the bias at the weight that values had before any visit.
    return tree.shape.biased ? score + (weight - VALUE_WEIGHT) * tree.bias(node) : score;
  }

  private int node(int candidate) {
    return words[at + CANDIDATES + 2 * candidate];
  }

  private float key(int candidate) {
    return Float.intBitsToFloat(words[at + CANDIDATES + 2 * candidate + 1]);
  }

  private void put(int candidate, int node, float key) {
    words[at + CANDIDATES + 2 * candidate] = node;
    words[at + CANDIDATES + 2 * candidate + 1] = Float.floatToIntBits(key);
  }
}
