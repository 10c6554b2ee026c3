package dev.manyplay.internal.learn;

import dev.manyplay.Game;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.engine.RuleExceptions;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.LaneNetwork;
import dev.manyplay.internal.network.MoveTable;
import dev.manyplay.internal.network.Observer;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.SelfTest;
import dev.manyplay.internal.search.SearchConfig;
import dev.manyplay.internal.state.Words;
import dev.manyplay.internal.tree.SearchSettings;
import dev.manyplay.internal.tree.TreeShape;
import java.util.List;

/** A run's self-play as {@link SelfPlayKernel} takes it. Immutable. */
final class SelfPlaySetup {
  private static final int TESTED_SIMULATIONS = 3;

  final Recipe recipe;
  final GameKernel kernel;

  /** The words of one game between cycles. */
  final int gameWords;

  final int regionWords;

  /** The launches of a cycle. */
  final int ticks;

  private final int[] input;

  SelfPlaySetup(Recipe recipe) {
    this(recipe, recipe.config.simulations);
  }

  private SelfPlaySetup(Recipe recipe, int simulations) {
    this.recipe = recipe;
    Game start = recipe.config.start;
    Encoding encoding = recipe.encoding;
    kernel =
        KernelCache.forGame(
            SelfPlayKernel.class,
            "tick",
            List.of(Observer.variant(encoding), recipe.sample.variant()),
            start,
            copy -> new Object[] {new SelfPlayKernel.Workspace(new Simulator(copy), encoding)});
    int stateWords = kernel.layout().words();
    gameWords = SelfPlayKernel.gameWords(stateWords, kernel.usesSnapshots());
    int leaves = simulations + 1;
    ticks = recipe.moves * leaves + 1;
    TreeShape shape = LaneNetwork.shape(GameTraits.of(start), Recipe.SEARCH_VERSION);
    int treeWords = Math.toIntExact(shape.wordsAfter(simulations, encoding.nodesPerLeaf()));
    regionWords = SelfPlayKernel.SUMS + new SampleWriter(recipe.sample).sumWords(shape) + treeWords;

    int[] moves = MoveTable.of(encoding);
    input = new int[SelfPlayKernel.HEADER_WORDS + stateWords + moves.length];
    kernel.layout().pack(start, input, SelfPlayKernel.HEADER_WORDS);
    System.arraycopy(moves, 0, input, SelfPlayKernel.HEADER_WORDS + stateWords, moves.length);
    Words.putLong(input, SelfPlayKernel.SEED, recipe.config.seed);
    input[SelfPlayKernel.REGION_WORDS] = regionWords;
    input[SelfPlayKernel.OPENING] = recipe.longestOpening();
    input[SelfPlayKernel.FIRST_OPENING] = (int) recipe.survey.meanTurns();
    input[SelfPlayKernel.STRAY] = Float.floatToIntBits(recipe.stray());
    input[SelfPlayKernel.LAMBDA] = Float.floatToIntBits(recipe.lambda());
    input[SelfPlayKernel.MOVES] = recipe.moves;
    SearchConfig search = Recipe.search(simulations);
    search.gumbelNoise = 1;
    search.write(input, SelfPlayKernel.SETTINGS, 1, 0);
    input[SelfPlayKernel.SETTINGS + SearchSettings.OUTPUTS] = recipe.shape.outputs();
    input[SelfPlayKernel.SETTINGS + SearchSettings.MOVE_TABLE_AT] = input.length - moves.length;
    input[SelfPlayKernel.SETTINGS + SearchSettings.LEAVES] = leaves;
    input[SelfPlayKernel.SETTINGS + SearchSettings.TREE_WORDS] = treeWords;
  }

  /** Returns the input for a cycle of consecutive games, which lie at the start of each buffer. */
  int[] input(long cycle, int firstGame, int games) {
    int[] words = input.clone();
    words[SelfPlayKernel.FIRST_MOVE] = Math.toIntExact(cycle * recipe.moves);
    words[SelfPlayKernel.FIRST_GAME] = firstGame;
    words[SelfPlayKernel.SAMPLE_STRIDE] = games * recipe.sample.words;
    return words;
  }

  /** Returns the kernel's buffers, on the heap. */
  Object[] hostBuffers(long cycle, int firstGame, int games) {
    return new Object[] {
      input(cycle, firstGame, games),
      new int[games * SelfPlayKernel.STATUS_WORDS],
      new int[games * gameWords],
      new int[games * regionWords],
      new int[games * recipe.moves * recipe.sample.words],
      new int[games * recipe.encoding.observationWords()],
      new short[games * recipe.shape.outputs()]
    };
  }

  int on(Device device) {
    return device.kernel(
        kernel.image(), () -> new SelfPlaySetup(recipe, TESTED_SIMULATIONS).test());
  }

  /** Brings lane i to tick i with arbitrary outputs, so that one launch takes every path. */
  private SelfTest test() {
    Object[] buffers = hostBuffers(0, 0, ticks);
    short[] outputs = (short[]) buffers[buffers.length - 1];
    for (int i = 0; i < outputs.length; i++) {
      outputs[i] = (short) (RandomStream.mix(i) >> 54);
    }
    ((int[]) buffers[0])[LaunchProof.NONCE] = 3;
    for (int tick = 1; tick < ticks; tick++) {
      for (int lane = tick; lane < ticks; lane++) {
        int one = lane;
        RuleExceptions.thrownBy(() -> kernel.runOnHost(one, one + 1, buffers));
      }
    }
    return new SelfTest("self-play", ticks, buffers);
  }
}
