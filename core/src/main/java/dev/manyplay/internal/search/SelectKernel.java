package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.Observer;
import dev.manyplay.internal.rollout.RolloutKernels;
import dev.manyplay.internal.state.Words;
import dev.manyplay.internal.tree.LaneRollouts;
import dev.manyplay.internal.tree.Search;
import dev.manyplay.internal.tree.SearchSettings;
import dev.manyplay.internal.tree.Siblings;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.internal.tree.TreeShape;
import org.jspecify.annotations.Nullable;

/**
 * The part of a host search that runs a game's rules. It never goes to a device; it is a kernel so
 * that the rules run with the loop limit, and with generated code to load and store states.
 *
 * <p>The input is a header, the settings, the root's state, room for another and the priors. The
 * other buffers are the tree and those of a {@link LeafBatch}.
 */
@Terminates
final class SelectKernel {
  /** The leaves to select, 0 to give the root its moves, or minus the steps to shorten a proof. */
  static final int COUNT = 0;

  static final int NUMBER = 1;
  static final int SEED = 2;
  static final int KEY = 4;

  /** The most {@link Siblings} that follow the leaf of a descent. */
  static final int SIBLINGS = 6;

  static final int SETTINGS = 7;
  static final int ROOT = SETTINGS + SearchSettings.WORDS;

  private SelectKernel() {}

  static final class Workspace {
    final Simulator simulator;
    final TreeShape shape;

    /** Describes leaves to a network. Without one, they are stored as states. */
    final @Nullable Observer observer;

    /** Scores each leaf on the spot, so that none is asked about. */
    final @Nullable LaneRollouts rollouts;

    Workspace(Game game, TreeShape shape, @Nullable Encoding encoding, boolean rollsOut) {
      simulator = new Simulator(game);
      rollouts = rollsOut ? new LaneRollouts(shape.players) : null;
      this.shape = shape;
      observer = encoding == null ? null : new Observer(simulator, encoding);
    }
  }

  @Kernel
  public static void select(
      int lane,
      Workspace workspace,
      int[] input,
      int[] words,
      int[] leaves,
      int[] scores,
      int[] records,
      int[] moves) {
    Simulator simulator = workspace.simulator;
    SearchSettings settings = new SearchSettings(input);
    settings.view(SETTINGS);
    Search search = new Search(new Tree(words, 0, workspace.shape), settings);
    long key = Words.getLong(input, KEY);
    simulator.random.family(Words.getLong(input, SEED), key);
    if (input[COUNT] == 0) {
      simulator.slot.load(input, ROOT);
      simulator.random.start(-1);
      settings.givePriors(simulator);
      simulator.listSomeMoves();
      search.begin(simulator.player(), simulator);
    }
    for (int i = input[COUNT]; i < 0 && search.mayShorten(); i++) {
      simulator.slot.load(input, ROOT);
      search.shorten(simulator);
    }
    int spare = ROOT + simulator.slot.words;
    int node = Tree.NONE;
    int siblings = 0;
    for (int i = 0; i < input[COUNT]; i++) {
      int number = input[NUMBER] + i;
      if (i > 0 && siblings < input[SIBLINGS] && Siblings.remain(search.tree, node)) {
        simulator.slot.load(input, siblings == 0 ? ROOT : spare);
        if (siblings++ == 0) {
          Siblings.playToParent(search.tree, simulator, node);
          simulator.slot.store(input, spare);
        }
        node = Siblings.select(search.tree, simulator, node);
      } else {
        siblings = 0;
        simulator.slot.load(input, ROOT);
        node = search.lookAhead(simulator, search.select(simulator, number), input, spare);
      }
      int leaf = leaves[LeafBatch.SELECTED]++;
      int at = LeafBatch.entry(leaf);
      leaves[at + LeafBatch.NODE] = node;
      leaves[at + LeafBatch.OVER] = simulator.game.isOver() ? 1 : 0;
      leaves[at + LeafBatch.MOVE_COUNT] = 0;
      leaves[at + LeafBatch.LEARNER] = search.learner();
      int seats = simulator.seats();
      if (search.scoreIfKnown(simulator, node, seats, scores, leaf * simulator.maxPlayers)) {
        continue;
      }
      LaneRollouts rollouts = workspace.rollouts;
      if (rollouts != null) {
        // Such a search has batches of one leaf.
        rollouts.evaluate(simulator, settings, seats, scores, records, 0, false);
      } else {
        int asked = leaves[LeafBatch.ASKED]++;
        leaves[LeafBatch.entry(asked) + LeafBatch.LEAF_ASKED] = leaf;
        store(workspace, records, asked, Search.leafKey(key, number));
        if (workspace.shape.guided && simulator.player() != Game.CHANCE) {
          simulator.listSomeMoves();
          leaves[at + LeafBatch.MOVER] = simulator.player();
          leaves[at + LeafBatch.MOVE_COUNT] = simulator.list.size();
          for (int move = 0; move < simulator.list.size(); move++) {
            moves[leaf * workspace.shape.maxMoves + move] = simulator.list.move(move);
          }
        }
      }
    }
  }

  private static void store(Workspace workspace, int[] records, int asked, long key) {
    Simulator simulator = workspace.simulator;
    Observer observer = workspace.observer;
    int words = observer == null ? simulator.slot.words : observer.words;
    int record = asked * (RolloutKernels.KEY_WORDS + words);
    Words.putLong(records, record, key);
    if (observer == null) {
      simulator.slot.store(records, record + RolloutKernels.KEY_WORDS);
    } else {
      // Chance is to move only where the tree is full.
      observer.observe(Math.max(simulator.player(), 0), records, record + RolloutKernels.KEY_WORDS);
    }
  }
}
