package dev.manyplay.internal.tree;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.MoveList;

/**
 * Keeps each seat of a game with hidden information from acting on what it cannot see.
 *
 * <p>A simulation has one <em>learner</em>. What that seat cannot see is redrawn before each of its
 * moves, and only its statistics take the result. Every other seat is predicted: it plays any of
 * the moves that its own simulations have not shown to be worse than its best. Were it to play only
 * the best, a searcher would come to count on the noise in those statistics.
 *
 * <p>In a pooled tree, no opponent learns alone. A <em>blind</em> simulation redraws for each seat
 * before its move, every seat chooses by the results of blind simulations only, and every seat
 * learns. Where little depends on what is hidden, that is plain UCT, which finds tactics as two
 * seats that take turns at learning do not.
 */
@Terminates
final class OpponentModel {
  /** The learner of a blind simulation. */
  static final int EVERY_SEAT = -2;

  /** The simulations through a root move before any is blind, at least. */
  private static final int FIRST_BLIND = 4;

  /** And for each reply that a deal leaves out, if there is one opponent. */
  private static final int PER_ABSENT_REPLY = 12;

  /** The simulations through a root move before any serves a lone opponent. */
  private static final int FIRST_SHARED = 32;

  /** From then on, one in so many does. In a pooled tree, all but one in so many are blind. */
  static final int SHARE = 3;

  /** Of an opponent that learns. It is high, since only many samples can rule a move out. */
  static final float EXPLORATION = 1.5f;

  /** Of a blind simulation. Its square must exceed the doubt, or no move is ever ruled out. */
  static final float BLIND_EXPLORATION = 0.75f;

  /**
   * Times ln(visits), the squared gap that rules out a move after one sample: 3 standard errors at
   * 600 visits, for scores with the greatest possible variance.
   */
  private static final float DOUBT = 0.35f;

  /** Until a node has had these visits, its seat is quicker to judge. */
  private static final float WARY_VISITS = 150;

  private final Tree tree;
  private final MoveList legal;
  private float doubt;

  OpponentModel(Tree tree, MoveList legal) {
    this.tree = tree;
    this.legal = legal;
  }

  /** Returns the seat that becomes the learner if it gets to move in the tree. */
  static int pupil(int searcher, int seats, int visit) {
    // More opponents each get fewer samples and move deeper in the tree, so they learn later.
    int first = FIRST_SHARED * (seats - 1) * (seats - 1);
    boolean shared = visit >= first && visit % SHARE == 0 && seats > 1;
    return shared ? (searcher + 1 + (visit / SHARE) % (seats - 1)) % seats : searcher;
  }

  /**
   * Returns whether a root move has had the visits after which blind simulations pay. That takes
   * longer the more the replies depend on the deal: each reply is then sampled less often, and the
   * searcher's own hand is likely to matter. One such simulation teaches all opponents.
   */
  static boolean isRipe(Tree tree, int move, int seats, int visit) {
    long absences = 0;
    int counted = visit - 1;
    for (int reply = tree.firstChild(move); reply != Tree.NONE; reply = tree.sibling(reply)) {
      // A visit adds one reply at most, and none is counted before it is added.
      absences += counted-- - tree.words[reply + Tree.WEIGHT];
    }
    return visit >= FIRST_BLIND
        && (long) visit * (visit - 1) * (seats - 1) >= PER_ABSENT_REPLY * absences;
  }

  /**
   * Returns the child that a seat other than the learner goes to, or none if the node is the leaf.
   *
   * @param uniform from 0 to 1; draws among the plausible moves, by their priors if there are any
   */
  int predict(int node, int player, float uniform) {
    if (tree.shape.guided && !tree.hasPriors(node)) {
      return Tree.NONE;
    }
    float visits = (float) Math.max(tree.visits(node), 1);
    float wariness = Math.min(visits / WARY_VISITS, 1);
    doubt = DOUBT * ExactMath.log(visits) * wariness * wariness;
    int best = surestBest(node, player);
    float total = 0;
    for (int i = 0; i < legal.size(); i++) {
      int child = tree.find(node, legal.move(i), player);
      total += weight(child, best);
      if (tree.shape.pooled && child != Tree.NONE) {
        tree.words[child + Tree.WEIGHT]++;
      }
    }
    float left = uniform * total;
    int move = 0;
    int chosen = Tree.NONE;
    for (int i = 0; i < legal.size() && left >= 0; i++) {
      int child = tree.find(node, legal.move(i), player);
      float weight = weight(child, best);
      if (weight > 0) {
        move = legal.move(i);
        chosen = child;
        left -= weight;
      }
    }
    boolean missing = chosen == Tree.NONE && tree.hasRoom(1);
    return missing ? tree.addOffered(node, move, player, legal.size()) : chosen;
  }

  /** Returns the legal child with the highest lower bound, or none if none has been sampled. */
  private int surestBest(int node, int player) {
    int best = Tree.NONE;
    float bestBound = Float.NEGATIVE_INFINITY;
    for (int i = 0; i < legal.size(); i++) {
      int child = tree.find(node, legal.move(i), player);
      if (child != Tree.NONE && tree.samples(child) > 0) {
        float bound = tree.value(child) - (float) Math.sqrt(doubt / (float) tree.samples(child));
        best = bound > bestBound ? child : best;
        bestBound = Math.max(bound, bestBound);
      }
    }
    return best;
  }

  private float weight(int child, int best) {
    if (child == Tree.NONE) {
      return tree.shape.guided ? 1 / (float) legal.size() : 1;
    }
    if (best != Tree.NONE && tree.samples(child) > 0) {
      float gap = tree.value(best) - tree.value(child);
      float noise = doubt / (float) tree.samples(best) + doubt / (float) tree.samples(child);
      if (gap > 0 && gap * gap > noise) {
        return 0;
      }
    }
    return tree.shape.guided ? tree.prior(child) : 1;
  }
}
