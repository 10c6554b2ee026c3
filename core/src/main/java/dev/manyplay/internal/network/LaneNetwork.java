package dev.manyplay.internal.network;

import dev.manyplay.Game;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.internal.tree.TreeShape;

/**
 * The evaluator that hands a lane's leaf to a network. The lane asks at the end of one launch, the
 * layers run on all lanes' observations at once, and the lane takes its answer in the next launch.
 * Part of a workspace.
 */
@Terminates
public final class LaneNetwork {
  // What a lane keeps between the two.
  private static final int LEAF = 0;
  private static final int NEEDS_PRIORS = 1;
  private static final int MOVER = 2;
  public static final int QUESTION_WORDS = 3;

  public final TreeShape shape;
  public final Observer observer;
  private final Simulator simulator;

  public LaneNetwork(Simulator simulator, Encoding encoding, int version) {
    this.simulator = simulator;
    shape = shape(GameTraits.of(simulator.game), version);
    observer = new Observer(simulator, encoding);
  }

  /** Returns the shape of a lane's tree, in this version of the search. */
  public static TreeShape shape(GameTraits game, int version) {
    return new TreeShape(game, TreeShape.Options.plain(version, TreeShape.Scorer.NETWORK));
  }

  /** Observes the simulator's position into a row, and notes the question from {@code at}. */
  public void ask(Tree tree, int leaf, int[] observations, int row, int[] words, int at) {
    int player = simulator.player();
    boolean expanded = false;
    if (player != Game.CHANCE) {
      simulator.listSomeMoves();
      expanded = tree.expand(leaf, player, simulator.list);
    }
    // Chance is to move only where the tree is full.
    int mover = Math.max(player, 0);
    observer.observe(mover, observations, row * observer.words);
    words[at + LEAF] = leaf;
    words[at + NEEDS_PRIORS] = expanded ? 1 : 0;
    words[at + MOVER] = mover;
  }

  /**
   * Gives the leaf's children their priors, writes its scores, and returns it.
   *
   * @param answers the network's outputs for this lane
   */
  public int answer(Tree tree, int[] words, int at, OutputRow answers, int[] scores) {
    int leaf = words[at + LEAF];
    int mover = words[at + MOVER];
    for (int seat = 0; seat < scores.length; seat++) {
      scores[seat] = Outputs.score(answers.get(mover * scores.length + seat));
    }
    if (words[at + NEEDS_PRIORS] != 0) {
      setPriors(tree, leaf, answers);
    }
    return leaf;
  }

  private static void setPriors(Tree tree, int leaf, OutputRow answers) {
    int first = tree.firstChild(leaf);
    int largest = Short.MIN_VALUE;
    for (int child = first; child != Tree.NONE; child = tree.sibling(child)) {
      int output = answers.ofMove(tree.move(child));
      largest = Math.max(largest, output);
      tree.setPrior(child, (float) output);
    }
    float total = 0;
    for (int child = first; child != Tree.NONE; child = tree.sibling(child)) {
      float likelihood = Outputs.likelihood((int) tree.prior(child), largest);
      total += likelihood;
      tree.setPrior(child, likelihood);
    }
    for (int child = first; child != Tree.NONE; child = tree.sibling(child)) {
      tree.setPrior(child, Math.max(tree.prior(child) / total, Outputs.LEAST_PRIOR));
    }
  }

  /** A view of one row of a network's outputs, and of the {@link MoveTable} that explains it. */
  public static final class OutputRow {
    private final short[] outputs;
    private final int row;
    private final int[] words;
    private final int movesAt;

    public OutputRow(short[] outputs, int row, int[] words, int movesAt) {
      this.outputs = outputs;
      this.row = row;
      this.words = words;
      this.movesAt = movesAt;
    }

    int get(int output) {
      return outputs[row + output];
    }

    int ofMove(int move) {
      return get(MoveTable.output(words, movesAt, move));
    }
  }
}
