package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.arena.GameRecord;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.search.SearchConfig;
import dev.manyplay.internal.state.StateLayout;
import dev.manyplay.internal.state.Words;
import dev.manyplay.internal.tree.Algorithm;
import dev.manyplay.internal.tree.SearchSettings;
import dev.manyplay.internal.tree.TreeShape;
import java.util.List;
import java.util.StringJoiner;

/** A match as {@link MatchKernel} takes it, and the meaning of what comes back. Immutable. */
final class MatchSetup {
  final MatchConfig config;
  final GameKernel kernel;

  /** The games of a round: the seats, or 2 where the sides take turns at a game for one. */
  final int seats;

  final int realSeats;

  /** The challenger's and the champion's. */
  final List<SearchConfig> players;

  final int recordWords;
  final int regionWords;
  final int logWords;

  private final GameTraits traits;
  private final int[] input;

  MatchSetup(MatchConfig config) {
    this.config = config;
    Game start = config.openings.get(0);
    traits = GameTraits.of(start);
    realSeats = new Simulator(start).seats();
    seats = Math.max(2, realSeats);
    players = List.of(config.challenger.checked(), config.champion.checked());
    StateLayout layout = StateLayout.of(start);
    checkOpenings(layout);
    recordWords = MatchKernel.SCORES + traits.players();
    boolean logged = config.keepRecords || config.journal != null || !config.engines.isEmpty();
    logWords = logged ? traits.maxPlies() : 0;

    int[] challengerPriors = players.get(0).priorWords(realSeats, traits.players());
    int[] championPriors = players.get(1).priorWords(realSeats, traits.players());
    int startsAt = MatchKernel.HEADER_WORDS + challengerPriors.length + championPriors.length;
    input = new int[startsAt + Math.multiplyExact(config.openings.size(), layout.words())];
    int treeWords =
        Math.max(
            putSettings(0, challengerPriors, MatchKernel.HEADER_WORDS),
            putSettings(1, championPriors, startsAt - championPriors.length));
    regionWords = Math.max(1, 2 * layout.words() + treeWords);
    for (int i = 0; i < config.openings.size(); i++) {
      layout.pack(config.openings.get(i), input, startsAt + i * layout.words());
    }
    Words.putLong(input, MatchKernel.SEED, config.seed);
    input[MatchKernel.SEATS] = seats;
    input[MatchKernel.PLAYERS] = realSeats;
    input[MatchKernel.OPENING_MOVES] = config.randomMoves;
    input[MatchKernel.HORIZON] = config.horizon;
    input[MatchKernel.STARTS] = config.openings.size();
    input[MatchKernel.STARTS_AT] = startsAt;
    input[MatchKernel.REGION_WORDS] = regionWords;
    kernel =
        KernelCache.forGame(
            MatchKernel.class,
            "play",
            "",
            start,
            copy -> new Object[] {new MatchKernel.Workspace(new Simulator(copy))});
  }

  private void checkOpenings(StateLayout layout) {
    Game start = config.openings.get(0);
    if (realSeats == 1 && config.games % 2 != 0) {
      throw new IllegalArgumentException(
          "a game for one is played in pairs, so games must be even, not " + config.games);
    }
    for (int i = 0; i < config.openings.size(); i++) {
      Game opening = config.openings.get(i);
      if (!layout.fits(opening)
          || layout.sharedDifference(start, opening) != null
          || opening.players() != realSeats) {
        throw new IllegalArgumentException(
            "opening " + i + " differs from opening 0 in its class, layout, shared data or seats");
      }
      if (opening.isOver()) {
        throw new IllegalArgumentException("the game is already over in opening " + i);
      }
    }
  }

  /** Writes a player's settings and priors, and returns the words of its tree. */
  private int putSettings(int player, int[] priors, int priorsAt) {
    SearchConfig search = players.get(player);
    int at = MatchKernel.SETTINGS + player * SearchSettings.WORDS;
    int each = search.rolloutsPerLeaf(0);
    search.write(input, at, each, priorsAt);
    System.arraycopy(priors, 0, input, priorsAt, priors.length);
    TreeShape shape = new TreeShape(traits, search.evaluator != null, !search.selfContained());
    int mostWords = search.treeWords(shape);
    if (search.algorithm == Algorithm.RANDOM || !search.selfContained()) {
      return 0;
    }
    long leaves = (search.rollouts + each - 1) / each;
    if (leaves > SearchConfig.MOST_LEAVES) {
      throw new IllegalArgumentException("a player can have 2^30 simulations, not " + leaves);
    }
    input[at + SearchSettings.LEAVES] = (int) leaves;
    input[at + SearchSettings.TREE_WORDS] = (int) Math.min(shape.wordsAfter(leaves), mostWords);
    return input[at + SearchSettings.TREE_WORDS];
  }

  /** Returns a tiny match of the same game, which takes every path through the kernel. */
  MatchSetup probe() {
    SearchConfig gumbel = new SearchConfig(Algorithm.GUMBEL);
    gumbel.rollouts = 6;
    gumbel.considered = 3;
    SearchConfig uct = new SearchConfig(Algorithm.UCT);
    uct.rollouts = 24;
    uct.rolloutsPerLeaf = 2;
    MatchConfig probe = new MatchConfig(config.openings.subList(0, 1), gumbel, uct);
    probe.randomMoves = 1;
    return new MatchSetup(probe);
  }

  boolean selfContained() {
    return players.stream().allMatch(SearchConfig::selfContained);
  }

  long bytesPerGame() {
    return ((long) recordWords + regionWords + logWords) * Integer.BYTES;
  }

  /** Returns an input for the launch that starts so many games, from this one on. */
  int[] input(int firstGame, int lanes) {
    int[] words = input.clone();
    words[MatchKernel.FRESH] = 1;
    words[MatchKernel.FIRST_GAME] = firstGame;
    words[MatchKernel.LOG_LANES] = logWords == 0 ? 0 : lanes;
    return words;
  }

  long openingsHash() {
    long hash = 0;
    for (int at = input[MatchKernel.STARTS_AT]; at < input.length; at++) {
      hash = RandomStream.mix(hash + 1) ^ input[at];
    }
    return hash;
  }

  int challengerSeat(int game) {
    return game % seats;
  }

  /** Over a round each seat is the rival once, so equal players score one half. */
  int rivalSeat(int game) {
    return (game % seats + 1 + (game / seats) % (seats - 1)) % seats;
  }

  /** Reads the record of a lane that has ended this game. The caller fills in the moves. */
  Outcome outcome(int game, int lane, int[] records) {
    int at = lane * recordWords;
    int plies = records[at + MatchKernel.PLIES];
    int scores = at + MatchKernel.SCORES;
    return new Outcome(
        realSeats == 1
            ? records[scores]
            : Outcome.halfPoints(
                records[scores + challengerSeat(game)], records[scores + rivalSeat(game)]),
        Words.getLong(records, at + MatchKernel.SIMULATIONS),
        hash(lane, records),
        logWords == 0 ? Outcome.NO_MOVES : new int[plies]);
  }

  /** Returns whether these are the moves that a lane's record has the hash of. */
  boolean logAgrees(int lane, int[] records, int[] moves) {
    long hash = 0;
    for (int ply = 0; ply < moves.length; ply++) {
      hash = MatchKernel.hashMove(hash, ply, moves[ply]);
    }
    return hash == Words.getLong(records, lane * recordWords + MatchKernel.MOVES_HASH);
  }

  /** Returns a bound on the steps of one game, in which a leaf's rollouts count as one each. */
  long mostSteps() {
    long perMove = 0;
    for (SearchConfig search : players) {
      perMove = Math.max(perMove, search.rollouts + search.rolloutsPerLeaf(0));
    }
    return (long) ((perMove + 1.0) * (traits.maxPlies() + 1));
  }

  int maxPlies() {
    return traits.maxPlies();
  }

  long hash(int lane, int[] records) {
    int at = lane * recordWords;
    long hash = Words.getLong(records, at + MatchKernel.MOVES_HASH);
    for (int seat = 0; seat < realSeats; seat++) {
      hash = RandomStream.mix(hash + 1) ^ records[at + MatchKernel.SCORES + seat];
    }
    return hash;
  }

  /** Plays a game's moves again, to name them. */
  GameRecord record(int game, Outcome outcome, int halfPoints) {
    int opening = (game / seats) % config.openings.size();
    Simulator simulator = new Simulator(States.copy(config.openings.get(opening)));
    long fate = MatchKernel.fate(config.seed, game / seats);
    simulator.random.family(fate, 0);
    simulator.random.start(0);
    StringJoiner text = new StringJoiner(" ");
    if (traits.randomMoves()) {
      text.add("seed=" + fate);
    }
    for (int move : outcome.moves) {
      text.add(simulator.game.moveName(move));
      simulator.play(move);
    }
    return new GameRecord(
        game, opening, challengerSeat(game), rivalSeat(game), halfPoints / 2.0, text.toString());
  }
}
