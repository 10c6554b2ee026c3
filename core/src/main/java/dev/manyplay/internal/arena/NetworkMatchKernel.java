package dev.manyplay.internal.arena;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.LaneNetwork;
import dev.manyplay.internal.tree.Search;
import dev.manyplay.internal.tree.SearchSettings;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.internal.tree.TreeShape;

/**
 * A {@link MatchKernel} whose players may be networks. A lane that asks about a leaf ends its
 * launch. Each player's network then runs on all lanes' observations, and in the next launch the
 * lane reads the outputs of the player who moves.
 */
@Terminates
final class NetworkMatchKernel extends MatchKernel {
  static final class NetworkWorkspace extends Workspace {
    final LaneNetwork network;

    /** Without a player of rollouts their code is left out, which halves the kernel. */
    final boolean hasRollouts;

    NetworkWorkspace(
        Simulator simulator, TreeShape.Options options, Encoding encoding, boolean hasRollouts) {
      super(simulator, options);
      network = new LaneNetwork(simulator, encoding, options.version());
      this.hasRollouts = hasRollouts;
    }
  }

  private final NetworkWorkspace own;
  private final int[] observations;
  private final short[] challengerOutputs;
  private final short[] championOutputs;
  private final int question;
  private final Search guided;

  private NetworkMatchKernel(
      int lane,
      NetworkWorkspace workspace,
      int[] input,
      int[] records,
      int[] regions,
      int[] logs,
      int[] observations,
      short[] challengerOutputs,
      short[] championOutputs) {
    super(lane, workspace, input, records, regions, logs);
    own = workspace;
    this.observations = observations;
    this.challengerOutputs = challengerOutputs;
    this.championOutputs = championOutputs;
    question = position + 2 * simulator.slot.words;
    Tree tree = new Tree(regions, question + LaneNetwork.QUESTION_WORDS, workspace.network.shape);
    guided = new Search(tree, settings);
  }

  @Kernel
  public static void playWithNetworks(
      int lane,
      NetworkWorkspace workspace,
      int[] input,
      int[] records,
      int[] regions,
      int[] logs,
      int[] observations,
      short[] challengerOutputs,
      short[] championOutputs) {
    new NetworkMatchKernel(
            lane,
            workspace,
            input,
            records,
            regions,
            logs,
            observations,
            challengerOutputs,
            championOutputs)
        .run();
  }

  private boolean rollsOut() {
    return own.hasRollouts && settings.get(SearchSettings.MOVE_TABLE_AT) == 0;
  }

  @Override
  int resume(int phase) {
    if (phase != EVALUATING) {
      return phase;
    }
    viewMover();
    LaneNetwork.OutputRow row =
        new LaneNetwork.OutputRow(
            challengerMoves() ? challengerOutputs : championOutputs,
            lane * settings.get(SearchSettings.OUTPUTS),
            input,
            settings.get(SearchSettings.MOVE_TABLE_AT));
    return backUp(
        guided, own.network.answer(guided.tree, regions, question, row, own.scores), false);
  }

  @Override
  void beginSearch(int mover) {
    if (rollsOut()) {
      super.beginSearch(mover);
    } else {
      begin(guided, mover);
    }
  }

  @Override
  int simulate() {
    viewMover();
    if (rollsOut()) {
      return super.simulate();
    } else if (shortened(guided)) {
      return phaseOf(guided);
    }
    // The candidates are drawn a launch after the search began, so they need a stream of their own.
    joinChoiceFamily();
    simulator.random.start(-2);
    int leaf = guided.lookAhead(simulator, select(guided), regions, spare());
    if (guided.scoreIfKnown(simulator, leaf, seats(), own.scores, 0)) {
      return backUp(guided, leaf, simulator.game.isOver());
    }
    own.network.ask(guided.tree, leaf, observations, lane, regions, question);
    return EVALUATING;
  }
}
