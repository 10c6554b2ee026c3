package dev.manyplay.benchmarks;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.internal.game.Simulator;
import org.jspecify.annotations.Nullable;

/**
 * Textbook UCT on one thread, as the baseline of strength: one rollout a leaf with the game's own
 * fast policy, and the subtree kept between moves. It shares no search code with the library.
 */
final class PlainUct {
  private static final class Node {
    final int move;
    final int mover;
    Node @Nullable [] children;
    int visits;
    float score;

    Node(int move, int mover) {
      this.move = move;
      this.mover = mover;
    }
  }

  private final Simulator simulator;
  private final float exploration;
  private final int[] state;
  private final Node[] path;
  private Node root = new Node(0, 0);
  long simulations;

  PlainUct(Game start, float exploration, long seed) {
    this.exploration = exploration;
    simulator = new Simulator(States.copy(start));
    simulator.random.family(seed, 0);
    simulator.random.start(0);
    state = new int[simulator.slot.words];
    path = new Node[simulator.maxPlies + 1];
  }

  /** Searches for the time, or for a fixed number of simulations if that is above zero. */
  int choose(Game position, long nanos, int fixed) {
    long deadline = System.nanoTime() + nanos;
    long last = simulations + fixed;
    simulator.slot.layout().pack(position, state, 0);
    do {
      for (int i = 0; i < 16; i++) {
        simulate();
      }
    } while (fixed > 0 ? simulations < last : System.nanoTime() < deadline);
    Node best = null;
    for (Node child : root.children) {
      best = best == null || child.visits > best.visits ? child : best;
    }
    return best.move;
  }

  void played(int move) {
    Node[] children = root.children;
    root = new Node(0, 0);
    for (int i = 0; children != null && i < children.length; i++) {
      root = children[i].move == move ? children[i] : root;
    }
  }

  private void simulate() {
    simulator.slot.load(state, 0);
    Node node = root;
    int depth = 0;
    while (!simulator.game.isOver() && (node.visits > 0 || node == root)) {
      path[depth++] = node;
      node = select(node);
      simulator.play(node.move);
    }
    path[depth++] = node;
    simulator.playOut(Simulator.NO_HORIZON);
    float first = simulator.game.score(0);
    float second = simulator.game.score(1);
    for (int i = 0; i < depth; i++) {
      path[i].visits++;
      path[i].score += path[i].mover == 0 ? first : second;
    }
    simulations++;
  }

  private Node select(Node node) {
    if (node.children == null) {
      node.children = new Node[simulator.listMoves()];
      for (int i = 0; i < node.children.length; i++) {
        int other = simulator.random.nextInt(i + 1);
        node.children[i] = node.children[other];
        node.children[other] = new Node(simulator.list.move(i), simulator.game.player());
      }
    }
    float logVisits = (float) Math.log(node.visits + 1);
    Node best = null;
    float bestScore = -1;
    for (Node child : node.children) {
      if (child.visits == 0) {
        return child;
      }
      float score =
          child.score / child.visits + exploration * (float) Math.sqrt(logVisits / child.visits);
      if (score > bestScore) {
        bestScore = score;
        best = child;
      }
    }
    return best;
  }
}
