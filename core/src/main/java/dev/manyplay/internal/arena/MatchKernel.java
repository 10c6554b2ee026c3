package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.RegisterHeavy;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.Words;
import dev.manyplay.internal.tree.Algorithm;
import dev.manyplay.internal.tree.LaneBatches;
import dev.manyplay.internal.tree.LaneRollouts;
import dev.manyplay.internal.tree.Search;
import dev.manyplay.internal.tree.SearchSettings;
import dev.manyplay.internal.tree.Tree;
import dev.manyplay.internal.tree.TreeShape;

/**
 * Plays one whole game in each lane, a few steps in each launch. A step is a move or a simulation.
 * All that a game needs lies in the buffers between launches, so their length changes no result.
 *
 * <p>The input is a header, then two {@link SearchSettings} (the challenger's first), then priors
 * and start positions wherever those say. Each game has a record, which the host reads after every
 * launch; a region with its position, a leaf's position and its tree; and a column of the log of
 * moves.
 */
@Terminates
class MatchKernel {
  static final int FIRST_GAME = LaunchProof.WORDS;
  static final int STEPS = 3;
  static final int SEED = 4;

  /** The games of a round: the seats, or 2 where the sides take turns at a game for one. */
  static final int SEATS = 6;

  static final int OPENING_MOVES = 7;
  static final int HORIZON = 8;
  static final int STARTS = 9;
  static final int STARTS_AT = 10;
  static final int REGION_WORDS = 11;

  /** The lanes in each ply's row of the log, or 0 to keep none. */
  static final int LOG_LANES = 12;

  /** The seats that the game really has. */
  static final int PLAYERS = 13;

  static final int SETTINGS = 14;
  static final int HEADER_WORDS = SETTINGS + 2 * SearchSettings.WORDS;

  // A record. Its receipt is written last, so a lane that threw leaves none.
  static final int RECEIPT = 0;
  static final int PHASE = 1;
  static final int PLIES = 2;
  static final int TURNS = 3;
  static final int MOVER = 4;
  static final int CHOICE = 5;
  static final int SIMULATIONS = 6;
  static final int MOVES_HASH = 8;

  /** The stream of the moves that roll inside, as they are really played. */
  static final int DICE = 10;

  static final int SCORES = DICE + RandomStream.WORDS;

  // The phases of a game. The host clears a record to start its game.
  private static final int NEW = 0;
  static final int SEARCHING = 1;

  /** The host must write a {@link #CHOICE}, and then {@link #CHOSEN}. */
  static final int WAITING = 2;

  static final int CHOSEN = 3;
  static final int FINISHED = 4;

  /** The lane has asked a network about a leaf. */
  static final int EVALUATING = 5;

  /** A lane that threw may have left its tree half changed, so later launches skip it. */
  private static final int THREW = -1;

  /** A lane's game, and the scores of one leaf. */
  static class Workspace {
    final Simulator simulator;
    final TreeShape shape;
    final LaneRollouts rollouts;
    final int[] scores;

    /** Whether any player can shorten proofs; if not, that code is left out. */
    final boolean shortens;

    Workspace(Simulator simulator, TreeShape.Options options) {
      this.simulator = simulator;
      shape = new TreeShape(GameTraits.of(simulator.game), options);
      shortens = !shape.firstVersion && !shape.open && (shape.batched || simulator.unbounded);
      rollouts = new LaneRollouts(simulator.maxPlayers);
      scores = new int[simulator.maxPlayers];
    }
  }

  private final Workspace workspace;
  final Simulator simulator;
  final int[] input;
  private final int[] records;
  final int[] regions;
  private final int[] logs;
  private final int game;
  private final int record;
  final int position;
  final int lane;
  final SearchSettings settings;
  private final Search search;

  MatchKernel(
      int lane, Workspace workspace, int[] input, int[] records, int[] regions, int[] logs) {
    this.workspace = workspace;
    this.simulator = workspace.simulator;
    this.input = input;
    this.records = records;
    this.regions = regions;
    this.logs = logs;
    game = input[FIRST_GAME] + lane;
    record = lane * (SCORES + simulator.maxPlayers);
    position = lane * input[REGION_WORDS];
    this.lane = lane;
    Tree tree = new Tree(regions, position + 2 * simulator.slot.words, workspace.shape);
    settings = new SearchSettings(input);
    search = new Search(tree, settings);
  }

  @Kernel
  @RegisterHeavy
  public static void play(
      int lane, Workspace workspace, int[] input, int[] records, int[] regions, int[] logs) {
    new MatchKernel(lane, workspace, input, records, regions, logs).run();
  }

  /** Returns the seed of the opening, the deal and the dice, which the games of a round share. */
  static long fate(long seed, int round) {
    return RandomStream.mix(RandomStream.mix(~seed) + round);
  }

  /** Returns the key of the streams with which a player chooses one move. */
  static long choiceKey(int game, int ply) {
    return ((long) game << 32) | ply;
  }

  static long hashMove(long hash, int ply, int move) {
    return RandomStream.mix(hash + ply + 1) ^ move;
  }

  final void run() {
    int phase = records[record + PHASE];
    if (phase == THREW) {
      return;
    } else if (phase == NEW) {
      start();
    }
    records[record + PHASE] = THREW;
    phase = resume(phase);
    int steps = input[STEPS];
    while (steps > 0 && phase != FINISHED && phase != WAITING && phase != EVALUATING) {
      simulator.slot.load(regions, position);
      if (phase != SEARCHING) {
        phase = advance(phase);
        steps--;
      }
      // No else: a lane that has just moved keeps in step with its neighbours' simulations.
      if (phase == SEARCHING) {
        phase = simulate();
        steps -= settings.rolloutsPerLeaf();
      }
    }
    records[record + PHASE] = phase;
    LaunchProof.addReceipt(input, records, record + RECEIPT);
  }

  /** Takes in what has happened since the last launch, and returns the phase that follows. */
  int resume(int phase) {
    return phase;
  }

  private void start() {
    startFate(0, 0);
    simulator.random.store(records, record + DICE);
    int words = simulator.slot.words;
    int from = input[STARTS_AT] + ((game / input[SEATS]) % input[STARTS]) * words;
    for (int i = 0; i < words; i++) {
      regions[position + i] = input[from + i];
    }
  }

  final int seats() {
    return input[PLAYERS];
  }

  final boolean challengerMoves() {
    return records[record + MOVER] == game % input[SEATS];
  }

  final void viewMover() {
    settings.view(challengerMoves() ? SETTINGS : SETTINGS + SearchSettings.WORDS);
  }

  private void startFate(int key, int number) {
    simulator.random.family(fate(Words.getLong(input, SEED), game / input[SEATS]), key);
    simulator.random.start(number);
  }

  final void joinChoiceFamily() {
    simulator.random.family(Words.getLong(input, SEED), choiceKey(game, records[record + PLIES]));
  }

  /** Plays the chosen move, if there is one, and turns to the position that follows. */
  private int advance(int phase) {
    simulator.priors.view(input, 0, 0);
    if (phase == CHOSEN) {
      playChoice();
    }
    int plies = records[record + PLIES];
    if (simulator.game.isOver()
        || (records[record + TURNS] >= input[HORIZON] && simulator.game.canScore())
        || (simulator.unbounded && plies >= simulator.maxPlies)) {
      for (int seat = 0; seat < simulator.maxPlayers; seat++) {
        records[record + SCORES + seat] = seat < input[PLAYERS] ? simulator.score(seat) : 0;
      }
      return FINISHED;
    }
    simulator.checkPlies(plies);
    int mover = simulator.player();
    records[record + MOVER] = mover;
    viewMover();
    boolean byFate = mover == Game.CHANCE || records[record + TURNS] < input[OPENING_MOVES];
    if (!byFate && !workspace.shape.firstVersion) {
      settings.givePriors(simulator);
    }
    simulator.listSomeMoves();
    return choose(mover, byFate, simulator.list);
  }

  private void playChoice() {
    int move = records[record + CHOICE];
    int plies = records[record + PLIES];
    simulator.random.load(records, record + DICE);
    simulator.play(move);
    simulator.random.store(records, record + DICE);
    simulator.slot.store(regions, position);
    if (input[LOG_LANES] > 0) {
      logs[plies * input[LOG_LANES] + lane] = move;
    }
    long hash = Words.getLong(records, record + MOVES_HASH);
    Words.putLong(records, record + MOVES_HASH, hashMove(hash, plies, move));
    records[record + PLIES] = plies + 1;
    records[record + TURNS] += records[record + MOVER] == Game.CHANCE ? 0 : 1;
  }

  private int choose(int mover, boolean byFate, MoveList legal) {
    RandomStream random = simulator.random;
    if (byFate) {
      startFate(1, records[record + PLIES]);
    } else {
      joinChoiceFamily();
      random.start(-1);
    }
    boolean drawn = !byFate && settings.is(Algorithm.RANDOM);
    if (byFate || drawn || legal.size() == 1) {
      boolean byWeight =
          mover == Game.CHANCE || (drawn && settings.get(SearchSettings.PRIORS_PER_PLAYER) > 0);
      int index = byWeight ? legal.pickIndex(random) : random.nextInt(legal.size());
      records[record + CHOICE] = legal.move(index);
      return CHOSEN;
    }
    if (settings.get(SearchSettings.LEAVES) == 0) {
      return WAITING;
    }
    beginSearch(mover);
    return SEARCHING;
  }

  void beginSearch(int mover) {
    begin(search, mover);
    if (workspace.shape.batched) {
      new LaneBatches(search, settings).clear();
    }
  }

  /** Takes one leaf through the three steps. The first follows {@link #choose} in one launch. */
  int simulate() {
    viewMover();
    if (workspace.shape.batched) {
      return simulateInBatch(new LaneBatches(search, settings));
    } else if (shortened(search)) {
      return phaseOf(search);
    }
    int leaf = select(search);
    boolean over = simulator.game.isOver();
    if (!search.scoreIfKnown(simulator, leaf, seats(), workspace.scores, 0)) {
      rollOut(false);
    }
    return backUp(search, leaf, over);
  }

  private int simulateInBatch(LaneBatches batches) {
    if (shortened(search)) {
      batches.chargeStep();
    } else {
      int number = batches.admit(simulator);
      joinChoiceFamily();
      int leaf = search.select(simulator, number);
      boolean over = simulator.game.isOver();
      if (!search.scoreIfKnown(simulator, leaf, seats(), workspace.scores, 0)) {
        boolean numbered = !settings.has(SearchSettings.SEQUENTIAL);
        if (numbered) {
          long key = choiceKey(game, records[record + PLIES]);
          simulator.random.family(Words.getLong(input, SEED), Search.leafKey(key, number));
        }
        rollOut(numbered);
      }
      batches.backUp(leaf, workspace.scores, over);
    }
    return phaseOf(search, batches.hasBudget());
  }

  private void rollOut(boolean numbered) {
    workspace.rollouts.evaluate(
        simulator, settings, seats(), workspace.scores, regions, spare(), numbered);
  }

  /** Returns where a leaf's position may be kept. */
  final int spare() {
    return position + simulator.slot.words;
  }

  final void begin(Search own, int mover) {
    own.tree.clear(settings.get(SearchSettings.TREE_WORDS));
    own.begin(mover, simulator);
    if (!workspace.shape.firstVersion) {
      // The stream from which the host would draw Gumbel's candidates.
      simulator.random.start(-2);
    }
  }

  final int select(Search own) {
    int number = own.tree.visits(own.tree.root);
    own.admit(settings.get(SearchSettings.LEAVES) - number, simulator.random);
    joinChoiceFamily();
    return own.select(simulator, number);
  }

  /** Takes a step to shorten the root's proof, and returns false if there is no proof. */
  final boolean shortened(Search own) {
    if (!workspace.shortens || !own.isSolved()) {
      return false;
    }
    joinChoiceFamily();
    own.shorten(simulator);
    return true;
  }

  /** Backs up the workspace's scores, and makes the choice if that ends the search. */
  final int backUp(Search own, int leaf, boolean over) {
    own.backUp(leaf, workspace.scores, 0, over, own.learner());
    return phaseOf(own);
  }

  final int phaseOf(Search own) {
    return phaseOf(own, own.tree.visits(own.tree.root) < settings.get(SearchSettings.LEAVES));
  }

  private int phaseOf(Search own, boolean hasBudget) {
    if (hasBudget && (!own.isSolved() || (workspace.shortens && own.mayShorten()))) {
      return SEARCHING;
    }
    records[record + CHOICE] = own.tree.move(own.choice());
    long simulations = Words.getLong(records, record + SIMULATIONS);
    Words.putLong(records, record + SIMULATIONS, simulations + own.tree.visits(own.tree.root));
    return CHOSEN;
  }
}
