package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.rollout.RolloutKernels;
import dev.manyplay.internal.state.Words;
import dev.manyplay.internal.tree.Descent;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.internal.tree.TreeShape;

/**
 * The part of a host search that runs a game's rules. It never goes to a device; it is a kernel so
 * that the rules run with the loop limit, and with generated code to load and store states.
 *
 * <p>The input is a header, the root's state and the priors. The other buffers are the tree and
 * those of a {@link LeafBatch}.
 */
@Terminates
final class SelectKernel {
  /** The leaves to select, or 0 to give the root its moves. */
  static final int COUNT = 0;

  static final int NUMBER = 1;
  static final int SEED = 2;
  static final int KEY = 4;
  static final int HALVING = 6;
  static final int EXPLORATION = 7;
  static final int VIRTUAL_LOSS = 8;
  static final int MINIMAX_WEIGHT = 9;
  static final int PRIORS_PER_PLAYER = 10;
  static final int ROOT = 11;

  private SelectKernel() {}

  static final class Workspace {
    final Simulator simulator;
    final TreeShape shape;

    Workspace(Game game, boolean guided) {
      simulator = new Simulator(game);
      shape = new TreeShape(GameTraits.of(game), guided, true);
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
    Tree tree = new Tree(words, 0, workspace.shape);
    long key = Words.getLong(input, KEY);
    simulator.random.family(Words.getLong(input, SEED), key);
    simulator.priors.view(input, ROOT + simulator.slot.words, input[PRIORS_PER_PLAYER]);
    if (input[COUNT] == 0) {
      simulator.slot.load(input, ROOT);
      simulator.random.start(-1);
      Descent.listMoves(simulator);
      tree.expandRoot(simulator.player(), simulator.list, simulator.random);
    }
    Descent descent =
        new Descent(
            tree,
            simulator,
            Float.intBitsToFloat(input[VIRTUAL_LOSS]),
            Float.intBitsToFloat(input[MINIMAX_WEIGHT]));
    for (int i = 0; i < input[COUNT]; i++) {
      int number = input[NUMBER] + i;
      simulator.slot.load(input, ROOT);
      simulator.random.start(number);
      int node = descent.run(input[HALVING] != 0, Float.intBitsToFloat(input[EXPLORATION]));
      int leaf = leaves[LeafBatch.SELECTED]++;
      int at = LeafBatch.entry(leaf);
      boolean over = simulator.game.isOver();
      leaves[at + LeafBatch.NODE] = node;
      leaves[at + LeafBatch.OVER] = over ? 1 : 0;
      leaves[at + LeafBatch.MOVE_COUNT] = 0;
      if (over || tree.proven(node)) {
        for (int seat = 0; seat < simulator.seats(); seat++) {
          scores[leaf * simulator.maxPlayers + seat] =
              over ? simulator.score(seat) : tree.outcome(node, seat);
        }
      } else {
        int asked = leaves[LeafBatch.ASKED]++;
        leaves[LeafBatch.entry(asked) + LeafBatch.LEAF_ASKED] = leaf;
        int record = asked * (RolloutKernels.KEY_WORDS + simulator.slot.words);
        Words.putLong(records, record, RandomStream.mix(~key) + number);
        simulator.slot.store(records, record + RolloutKernels.KEY_WORDS);
        if (workspace.shape.guided && simulator.player() != Game.CHANCE) {
          Descent.listMoves(simulator);
          leaves[at + LeafBatch.MOVER] = simulator.player();
          leaves[at + LeafBatch.MOVE_COUNT] = simulator.list.size();
          for (int move = 0; move < simulator.list.size(); move++) {
            moves[leaf * workspace.shape.maxMoves + move] = simulator.list.move(move);
          }
        }
      }
    }
  }
}
