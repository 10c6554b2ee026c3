package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.FailureSite;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.Words;
import dev.manyplay.internal.tree.Halving;
import dev.manyplay.internal.tree.Subtrees;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.internal.tree.TreeShape;
import java.util.Arrays;

/** A tree on the heap, the position at its root, and the means to descend. One thread at a time. */
final class HostTree {
  private static final int FIRST_WORDS = 1 << 15;
  private static final int[] NOTHING = {};

  final GameKernel kernel;
  final TreeShape shape;

  private final SearchConfig config;
  private final int capacity;
  private final int[] input;
  private final int stateWords;
  private int[] words;
  private int[] spare = NOTHING;
  private Tree tree;

  HostTree(SearchConfig config, GameKernel kernel) {
    this.config = config;
    this.kernel = kernel;
    shape = new TreeShape(GameTraits.of(kernel.prototype()), config.evaluator != null, true);
    capacity = config.treeWords(shape);
    // Compiles here, so that a refusal is not taken for an exception of the rules.
    kernel.image();
    stateWords = kernel.layout().words();
    input = new int[SelectKernel.ROOT + stateWords + shape.players * config.priorsPerPlayer()];
    words = new int[(int) Math.min(capacity, Math.max(FIRST_WORDS, shape.wordsAfter(0)))];
    tree = new Tree(words, 0, shape);
    tree.clear(capacity);
  }

  static GameKernel kernel(SearchConfig config, Game position) {
    boolean guided = config.evaluator != null;
    return KernelCache.forGame(
        SelectKernel.class,
        "select",
        guided,
        position,
        copy -> new Object[] {new SelectKernel.Workspace(copy, guided)});
  }

  /** Returns a view that lasts until the tree is next moved or grown. */
  Tree tree() {
    return tree;
  }

  /** Keeps the subtree of the moves, if they lead from the root to exactly this position. */
  boolean follow(int[] moves, Game position) {
    if (shape.open) {
      return false;
    }
    // Only moves of the tree are played, and those are known to be legal and to end.
    Game reached = kernel.unpack(input, SelectKernel.ROOT);
    int node = tree.root;
    for (int move : moves) {
      node = reached.isOver() ? Tree.NONE : tree.find(node, move, reached.player());
      if (node == Tree.NONE) {
        return false;
      }
      reached.play(move);
    }
    if (!Arrays.equals(kernel.layout().pack(reached), kernel.layout().pack(position))) {
      return false;
    }
    if (node != tree.root) {
      int[] target = spare.length < words.length ? new int[words.length] : spare;
      Tree kept = new Tree(target, 0, shape);
      Subtrees.copy(tree, node, kept, capacity);
      spare = words;
      words = target;
      tree = kept;
    }
    return tree.hasRoom(shape.maxMoves);
  }

  void clear() {
    tree.clear(capacity);
  }

  /** Makes this the root's position, with streams of this key, and gives the root all its moves. */
  void plant(Game position, long key) {
    kernel.layout().pack(position, input, SelectKernel.ROOT);
    int[] priors = config.priorWords(position.players(), shape.players);
    System.arraycopy(priors, 0, input, SelectKernel.ROOT + stateWords, priors.length);
    input[SelectKernel.PRIORS_PER_PLAYER] = config.priorsPerPlayer();
    Words.putLong(input, SelectKernel.SEED, config.seed);
    Words.putLong(input, SelectKernel.KEY, key);
    input[SelectKernel.COUNT] = 0;
    reserve(shape.maxMoves);
    run(new Object[] {input, words, NOTHING, NOTHING, NOTHING, NOTHING});
  }

  void beginHalving(int leaves) {
    RandomStream random = new RandomStream();
    random.family(config.seed, Words.getLong(input, SelectKernel.KEY));
    random.start(-2);
    new Halving(tree).begin(config.considered, leaves, random);
  }

  LeafBatch newBatch(int leaves) {
    return new LeafBatch(shape, stateWords, leaves);
  }

  /** Adds leaves to a batch; their nodes must have been reserved. */
  void select(LeafBatch batch, int number, int count, boolean halving) {
    input[SelectKernel.COUNT] = count;
    input[SelectKernel.NUMBER] = number;
    input[SelectKernel.HALVING] = halving ? 1 : 0;
    input[SelectKernel.EXPLORATION] = Float.floatToIntBits(config.exploration(batch.rolloutsEach));
    // A leaf that is out counts as one lost rollout, whatever number of them it will bring.
    input[SelectKernel.VIRTUAL_LOSS] = Float.floatToIntBits(1 / (float) batch.rolloutsEach);
    input[SelectKernel.MINIMAX_WEIGHT] =
        Float.floatToIntBits(SearchConfig.minimaxWeight(batch.rolloutsEach));
    run(new Object[] {input, words, batch.leaves, batch.scores, batch.records, batch.moves});
  }

  /** Returns how many words {@link #reserve} would have to allocate. */
  int growthFor(long nodes) {
    long needed = Math.min(capacity, tree.usedWords() + nodes * shape.nodeWords);
    return needed <= words.length
        ? 0
        : (int) Math.min(capacity, Math.max(needed, 2L * words.length));
  }

  /** Makes the array long enough for more nodes, as far as the cap allows. */
  void reserve(long nodes) {
    int length = growthFor(nodes);
    if (length > 0) {
      spare = NOTHING;
      words = Arrays.copyOf(words, length);
      tree = new Tree(words, 0, shape);
    }
  }

  private void run(Object[] buffers) {
    try {
      kernel.runOnHost(0, 1, buffers);
    } catch (RuntimeException | AssertionError e) {
      Throwable failure = Reloaded.restore(e, kernel.prototype());
      failure.addSuppressed(new FailureSite("in the tree of the search with seed " + config.seed));
      throw Threads.unchecked(failure);
    }
  }
}
