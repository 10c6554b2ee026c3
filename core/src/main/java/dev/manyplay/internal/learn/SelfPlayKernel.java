package dev.manyplay.internal.learn;

import dev.manyplay.Game;
import dev.manyplay.internal.game.LoadedGame;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.LaneNetwork;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.Words;
import dev.manyplay.internal.tree.Search;
import dev.manyplay.internal.tree.SearchSettings;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.internal.tree.TreeShape;
import org.jspecify.annotations.Nullable;

/**
 * One cycle of self-play, a game in each lane. In each launch, a <em>tick</em>, a lane backs up its
 * last leaf and selects the next, and the network runs between ticks. Every search has the same
 * count of leaves, so all lanes play their moves in the same ticks. A game that ends starts again.
 * Value targets follow TD(lambda) over the searches' values, so no sample waits for its game to
 * end.
 *
 * <p>A game is its packed state, its plies and, on snapshots, its {@link MoveHistory}. Random
 * streams depend on the game's and the move's number alone, so a cycle is a function of its games
 * and its network.
 */
@Terminates
final class SelfPlayKernel {
  // The input: this header, then the start position and the table of moves.
  static final int SEED = LaunchProof.WORDS;

  /** How many moves each game has had in earlier cycles. */
  static final int FIRST_MOVE = SEED + 2;

  static final int MOVES = FIRST_MOVE + 1;
  static final int FIRST_GAME = MOVES + 1;

  // Where lane 0's game is read from and written to.
  static final int FROM = FIRST_GAME + 1;
  static final int TO = FROM + 1;

  // Where lane 0's first sample goes, and the words from one move's samples to the next's.
  static final int SAMPLES_AT = TO + 1;
  static final int SAMPLE_STRIDE = SAMPLES_AT + 1;

  static final int REGION_WORDS = SAMPLE_STRIDE + 1;

  /** The most random moves that a game begins with. */
  static final int OPENING = REGION_WORDS + 1;

  /** The same for each lane's first game, which spreads the lanes over all stages of play. */
  static final int FIRST_OPENING = OPENING + 1;

  /** How often a random move replaces the search's. */
  static final int STRAY = FIRST_OPENING + 1;

  static final int LAMBDA = STRAY + 1;
  static final int SETTINGS = LAMBDA + 1;
  static final int HEADER_WORDS = SETTINGS + SearchSettings.WORDS;

  // A lane's status, which the host clears before a cycle and reads after it.
  static final int RECEIPT = 0;
  static final int TICK = 1;
  static final int STATUS_WORDS = 2;

  // A lane's region: these words, the sums of its root's moves, and its tree.
  private static final int ASKED = 0;

  /** A bit for each move whose sample takes its value from the next one's. */
  private static final int LINKS = 1;

  private static final int QUESTION = 2;
  static final int SUMS = QUESTION + LaneNetwork.QUESTION_WORDS;

  private static final int THREW = -1;

  static final class Workspace {
    final Simulator simulator;
    final LaneNetwork network;
    final SampleWriter writer;
    final int[] scores;
    final @Nullable MoveHistory history;
    final int gameWords;

    Workspace(Simulator simulator, Encoding encoding) {
      this.simulator = simulator;
      network = new LaneNetwork(simulator, encoding, Recipe.SEARCH_VERSION);
      writer = new SampleWriter(new SampleLayout(encoding));
      scores = new int[simulator.maxPlayers];
      history = simulator.game instanceof LoadedGame ? new MoveHistory(simulator.game) : null;
      gameWords = gameWords(simulator.slot.words, history != null);
    }
  }

  private final int lane;
  private final Workspace workspace;
  private final Simulator simulator;
  private final SampleWriter writer;
  private final int[] input;
  private final int[] games;
  private final int[] regions;
  private final int[] samples;
  private final int region;
  private final SearchSettings settings;
  private final Search search;

  private SelfPlayKernel(
      int lane, Workspace workspace, int[] input, int[] games, int[] regions, int[] samples) {
    this.lane = lane;
    this.workspace = workspace;
    this.input = input;
    this.games = games;
    this.regions = regions;
    this.samples = samples;
    simulator = workspace.simulator;
    writer = workspace.writer;
    region = lane * input[REGION_WORDS];
    settings = new SearchSettings(input);
    settings.view(SETTINGS);
    TreeShape shape = workspace.network.shape;
    search = new Search(new Tree(regions, region + SUMS + writer.sumWords(shape), shape), settings);
  }

  static int gameWords(int stateWords, boolean onSnapshots) {
    return stateWords + 1 + (onSnapshots ? MoveHistory.CODEC.words() : 0);
  }

  @Kernel
  public static void tick(
      int lane,
      Workspace workspace,
      int[] input,
      int[] status,
      int[] games,
      int[] regions,
      int[] samples,
      int[] observations,
      short[] outputs) {
    int at = lane * STATUS_WORDS;
    int tick = status[at + TICK];
    // A lane that threw may have left its tree half changed.
    if (tick != THREW) {
      status[at + TICK] = THREW;
      new SelfPlayKernel(lane, workspace, input, games, regions, samples)
          .run(tick, observations, outputs);
      status[at + TICK] = tick + 1;
      LaunchProof.addReceipt(input, status, at + RECEIPT);
    }
  }

  private void run(int tick, int[] observations, short[] outputs) {
    Tree tree = search.tree;
    int leaves = settings.get(SearchSettings.LEAVES);
    int move = tick / leaves;
    int number = tick - move * leaves;
    if (tick > 0 && regions[region + ASKED] != 0) {
      LaneNetwork.OutputRow row =
          new LaneNetwork.OutputRow(
              outputs, lane * settings.get(SearchSettings.OUTPUTS), input, movesAt());
      backUp(
          workspace.network.answer(tree, regions, region + QUESTION, row, workspace.scores), false);
    }
    int game = input[tick == 0 ? FROM : TO] + lane * workspace.gameWords;
    boolean unborn = tick == 0 && input[FIRST_MOVE] == 0;
    if (!unborn) {
      simulator.slot.load(games, game);
    }
    settings.givePriors(simulator);
    long key = ((long) (input[FIRST_GAME] + lane) << 32) | (input[FIRST_MOVE] + move);
    simulator.random.family(Words.getLong(input, SEED), key);
    if (number == 0) {
      if (workspace.history != null && !unborn) {
        workspace.history.load(games, game + simulator.slot.words + 1);
      }
      int mover = moveOn(move, unborn, games[game + simulator.slot.words]);
      if (move == input[MOVES]) {
        linkValues();
        return;
      }
      simulator.random.start(-1);
      tree.clear(settings.get(SearchSettings.TREE_WORDS));
      search.begin(mover, simulator);
      writer.clearSums(simulator.list.size(), regions, region + SUMS);
    }
    simulator.random.start(-2);
    search.admit(leaves - number, simulator.random);
    int leaf = search.select(simulator, number);
    boolean known = search.scoreIfKnown(simulator, leaf, simulator.seats(), workspace.scores, 0);
    regions[region + ASKED] = known ? 0 : 1;
    if (known) {
      backUp(leaf, simulator.game.isOver());
    } else {
      workspace.network.ask(tree, leaf, observations, lane, regions, region + QUESTION);
      if (number == 0) {
        writer.copyObservation(observations, lane, samples, sample(move));
      }
    }
  }

  private int movesAt() {
    return settings.get(SearchSettings.MOVE_TABLE_AT);
  }

  private int sample(int move) {
    return input[SAMPLES_AT] + move * input[SAMPLE_STRIDE] + lane * writer.layout.words;
  }

  private void backUp(int leaf, boolean over) {
    search.backUp(leaf, workspace.scores, 0, over, search.learner());
    writer.add(search.tree, leaf, workspace.scores, regions, region + SUMS);
  }

  /**
   * Ends the search before this move, if there was one, and plays its choice. Then plays on through
   * chance, ends and openings to a position to search, lists its moves and returns its player.
   */
  private int moveOn(int move, boolean unborn, int pliesBefore) {
    RandomStream random = simulator.random;
    MoveHistory history = workspace.history;
    random.start(-3);
    int plies = pliesBefore;
    int next = 0;
    boolean hasNext = move > 0;
    boolean linked = false;
    if (hasNext) {
      Tree tree = search.tree;
      writer.write(search, regions, region + SUMS, input, movesAt(), samples, sample(move - 1));
      int choice = search.choice();
      boolean strays = random.nextFloat() < Float.intBitsToFloat(input[STRAY]);
      int child = strays ? tree.child(tree.root, random.nextInt(tree.children(tree.root))) : choice;
      // What follows a random move says nothing of the position before it.
      linked = child == choice && !search.isSolved();
      next = tree.move(child);
    }
    int longestOpening = input[unborn ? FIRST_OPENING : OPENING];
    int opening = 0;
    int player = Game.CHANCE;
    boolean restart = unborn;
    do {
      if (hasNext) {
        if (history != null) {
          history.add(next, random);
        }
        simulator.play(next);
        plies++;
        restart = simulator.game.isOver() || (simulator.unbounded && plies >= simulator.maxPlies);
      }
      if (restart) {
        if (linked) {
          blendFinalScores(sample(move - 1));
        }
        linked = false;
        simulator.slot.load(input, HEADER_WORDS);
        plies = 0;
        if (history != null) {
          history.clear();
        }
        opening = random.nextInt(longestOpening + 1);
        // Where random play soon ends the game, a shorter opening must follow.
        longestOpening /= 2;
      }
      simulator.checkPlies(plies);
      player = simulator.player();
      simulator.listSomeMoves();
      hasNext = player == Game.CHANCE || opening > 0;
      if (hasNext) {
        opening -= player == Game.CHANCE ? 0 : 1;
        next = simulator.list.move(simulator.list.pickIndex(random));
      }
    } while (hasNext);
    int game = input[TO] + lane * workspace.gameWords;
    simulator.slot.store(games, game);
    games[game + simulator.slot.words] = plies;
    if (history != null) {
      history.store(games, game + simulator.slot.words + 1);
    }
    regions[region + LINKS] =
        move == 0 ? 0 : regions[region + LINKS] | ((linked ? 1 : 0) << (move - 1));
    return player;
  }

  private void blendFinalScores(int sample) {
    int seats = simulator.seats();
    for (int seat = 0; seat < seats; seat++) {
      blend(sample, seat, simulator.score(seat));
    }
  }

  /** Carries values back along the cycle's moves. The last keeps that of its search. */
  private void linkValues() {
    for (int move = input[MOVES] - 2; move >= 0; move--) {
      if (((regions[region + LINKS] >> move) & 1) != 0) {
        for (int seat = 0; seat < simulator.maxPlayers; seat++) {
          int later = samples[sample(move + 1) + seat];
          blend(sample(move), seat, later);
        }
      }
    }
  }

  /** Moves a seat's value target the part lambda of the way to what came after it. */
  private void blend(int sample, int seat, int later) {
    float lambda = Float.intBitsToFloat(input[LAMBDA]);
    samples[sample + seat] += (int) (lambda * (float) (later - samples[sample + seat]));
  }
}
