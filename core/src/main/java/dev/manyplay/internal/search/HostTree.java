package dev.manyplay.internal.search;

import dev.manyplay.FailureSite;
import dev.manyplay.Game;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.engine.RuleExceptions;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.network.Compatibility;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.Observer;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.rollout.Rollouts;
import dev.manyplay.internal.state.Positions;
import dev.manyplay.internal.state.Words;
import dev.manyplay.internal.tree.Search;
import dev.manyplay.internal.tree.SearchSettings;
import dev.manyplay.internal.tree.Subtrees;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.internal.tree.TreeShape;
import java.util.Arrays;
import java.util.List;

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
  private final int priorsAt;
  private final SearchSettings settings;
  private final RandomStream noise = new RandomStream();
  private int[] words;
  private int[] spare = NOTHING;
  private Tree tree;

  HostTree(SearchConfig config, GameKernel kernel) {
    this.config = config;
    this.kernel = kernel;
    shape = shapeOf(config, kernel.prototype());
    capacity = config.treeWords(shape);
    // Compiles here, so that a refusal is not taken for an exception of the rules.
    kernel.image();
    stateWords = kernel.layout().words();
    priorsAt = SelectKernel.ROOT + 2 * stateWords;
    input = new int[priorsAt + shape.players * config.priorsPerPlayer()];
    settings = new SearchSettings(input);
    settings.view(SelectKernel.SETTINGS);
    words = new int[(int) Math.min(capacity, Math.max(FIRST_WORDS, shape.wordsAfter(0)))];
    tree = new Tree(words, 0, shape);
    tree.clear(capacity);
  }

  /** Returns the kernel that selects, and refuses a network that was made for another game. */
  static GameKernel kernel(SearchConfig config, Game position) {
    Encoding encoding = config.model == null ? null : config.model.encoding;
    if (encoding != null) {
      Compatibility.check(encoding, position);
    }
    // The cache keeps the function below, which must not keep the weights.
    TreeShape shape = shapeOf(config, position);
    boolean rollsOut = config.rollsOutInTree();
    GameKernel select =
        KernelCache.forGame(
            SelectKernel.class,
            "select",
            List.of(
                config.treeOptions(), rollsOut, encoding == null ? "" : Observer.variant(encoding)),
            position,
            copy -> new Object[] {new SelectKernel.Workspace(copy, shape, encoding, rollsOut)});
    // Its leaves go to the rollout kernel as they are packed.
    return encoding == null && !rollsOut ? select.alongside(Rollouts.kernel(position)) : select;
  }

  static TreeShape shapeOf(SearchConfig config, Game position) {
    return new TreeShape(GameTraits.of(position), config.treeOptions());
  }

  /** Returns a view that lasts until the tree is next moved or grown. */
  Tree tree() {
    return tree;
  }

  /** Returns a view that lasts as long as {@link #tree}. */
  Search search() {
    return new Search(tree, settings);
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
    if (!isSame(reached, position)) {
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

  private boolean isSame(Game one, Game other) {
    if (kernel.usesSnapshots()) {
      // Unlike a kernel on a layout, this one does not change with the shared data.
      return Positions.areAlike(one, other);
    }
    return Arrays.equals(kernel.layout().pack(one), kernel.layout().pack(other));
  }

  void clear() {
    tree.clear(capacity);
  }

  /** Makes this the root's position, with streams of this key, and gives the root all its moves. */
  void plant(Game position, long key) {
    kernel.layout().pack(position, input, SelectKernel.ROOT);
    int[] priors = config.priorWords(position.players(), shape.players);
    System.arraycopy(priors, 0, input, priorsAt, priors.length);
    config.write(input, SelectKernel.SETTINGS, 1, priorsAt);
    config.writeSchedule(input, SelectKernel.SETTINGS, GameTraits.of(position));
    Words.putLong(input, SelectKernel.SEED, config.seed);
    Words.putLong(input, SelectKernel.KEY, key);
    input[SelectKernel.COUNT] = 0;
    reserve(shape.maxMoves);
    run(new Object[] {input, words, NOTHING, NOTHING, NOTHING, NOTHING});
  }

  /** Returns how many of the leaves that are left may be selected now. */
  int admit(int leavesLeft) {
    noise.family(config.seed, Words.getLong(input, SelectKernel.KEY));
    noise.start(-2);
    return search().admit(leavesLeft, noise);
  }

  LeafBatch newBatch(int leaves) {
    int leafWords = config.model == null ? stateWords : config.model.encoding.observationWords();
    return new LeafBatch(shape, leafWords, leaves);
  }

  /** Adds leaves to a batch; their nodes must have been reserved. */
  void select(LeafBatch batch, int number, int count) {
    input[SelectKernel.COUNT] = count;
    input[SelectKernel.NUMBER] = number;
    input[SelectKernel.SIBLINGS] = config.siblings(shape);
    config.write(input, SelectKernel.SETTINGS, batch.rolloutsEach, priorsAt);
    run(new Object[] {input, words, batch.leaves, batch.scores, batch.records, batch.moves});
  }

  /** Takes at most so many steps towards the shortest proof, and returns how many it took. */
  int shorten(int steps) {
    int before = tree.visits(tree.root);
    input[SelectKernel.COUNT] = -steps;
    run(new Object[] {input, words, NOTHING, NOTHING, NOTHING, NOTHING});
    return tree.visits(tree.root) - before;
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
      Throwable failure = RuleExceptions.recover(kernel, e, null);
      failure.addSuppressed(new FailureSite("in the tree of the search with seed " + config.seed));
      throw Threads.unchecked(failure);
    }
  }
}
