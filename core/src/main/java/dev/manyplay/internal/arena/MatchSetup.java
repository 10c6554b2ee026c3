package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.arena.GameRecord;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.layers.DenseLayers;
import dev.manyplay.internal.network.Compatibility;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.LaneNetwork;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.network.MoveTable;
import dev.manyplay.internal.network.Observer;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.search.SearchConfig;
import dev.manyplay.internal.state.StateCodec;
import dev.manyplay.internal.state.Words;
import dev.manyplay.internal.tree.Algorithm;
import dev.manyplay.internal.tree.BatchDefaults;
import dev.manyplay.internal.tree.LaneBatches;
import dev.manyplay.internal.tree.SearchSettings;
import dev.manyplay.internal.tree.TreeShape;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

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

  /** Of the networks that play in the kernel; 0 without any. */
  final int observationWords;

  private final GameTraits traits;

  /** Of the trees of rollout players in lanes. */
  private final TreeShape.Options options;

  private final int[] input;

  MatchSetup(MatchConfig config) {
    this.config = config;
    Game start = config.openings.get(0);
    traits = GameTraits.of(start);
    realSeats = Simulator.onHost(start).seats();
    seats = config.singleGames ? 1 : Math.max(2, realSeats);
    players = List.of(config.challenger.checked(), config.champion.checked());
    int version = Math.max(config.challenger.version, config.champion.version);
    boolean plain = players.stream().allMatch(one -> !inLanes(one) || one.isPlain());
    options = new TreeShape.Options(version, TreeShape.Scorer.ROLLOUTS, !plain, !plain);

    recordWords = MatchKernel.SCORES + traits.players();
    boolean logged = config.keepRecords || config.journal != null || !config.engines.isEmpty();
    logWords = logged ? traits.maxPlies() : 0;

    Encoding encoding = checkNetworks(start);
    observationWords = encoding == null ? 0 : encoding.observationWords();

    kernel = encoding == null ? plainKernel(start) : networkKernel(start, encoding);
    StateCodec layout = kernel.layout();
    checkOpenings(layout);
    int[] challengerTable = table(0);
    int[] championTable = table(1);
    int startsAt = MatchKernel.HEADER_WORDS + challengerTable.length + championTable.length;
    input = new int[startsAt + Math.multiplyExact(config.openings.size(), layout.words())];
    int treeWords =
        Math.max(
            putSettings(0, challengerTable, MatchKernel.HEADER_WORDS),
            putSettings(1, championTable, startsAt - championTable.length));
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
  }

  private GameKernel plainKernel(Game start) {
    TreeShape.Options tree = options;
    return KernelCache.forGame(
        MatchKernel.class,
        "play",
        tree,
        start,
        copy -> new Object[] {new MatchKernel.Workspace(new Simulator(copy), tree)});
  }

  private GameKernel networkKernel(Game start, Encoding encoding) {
    boolean rollouts = rollsOut(0) || rollsOut(1);
    TreeShape.Options tree = options;
    return KernelCache.forGame(
        NetworkMatchKernel.class,
        "playWithNetworks",
        List.of(Observer.variant(encoding), rollouts, tree),
        start,
        copy ->
            new Object[] {
              new NetworkMatchKernel.NetworkWorkspace(new Simulator(copy), tree, encoding, rollouts)
            });
  }

  /** Returns whether the kernel chooses a player's moves. It has one version of the search. */
  boolean inLanes(SearchConfig player) {
    return player.selfContained()
        && player.version >= Math.max(config.challenger.version, config.champion.version);
  }

  /** Returns the network of the challenger (0) or the champion (1), if it plays in the kernel. */
  @Nullable Model model(int player) {
    return inLanes(players.get(player)) ? players.get(player).model : null;
  }

  boolean hasNetworks() {
    return observationWords > 0;
  }

  private boolean rollsOut(int player) {
    SearchConfig search = players.get(player);
    return inLanes(search) && search.model == null && search.algorithm != Algorithm.RANDOM;
  }

  /** Returns how a network in the kernel observes the game, or null if there is none. */
  private @Nullable Encoding checkNetworks(Game start) {
    Encoding common = null;
    for (int player = 0; player < 2; player++) {
      Model model = model(player);
      if (model != null) {
        Compatibility.check(model.encoding, start);
        if (common != null && !Observer.variant(common).equals(Observer.variant(model.encoding))) {
          throw new IllegalArgumentException(
              "one network takes the game's own features and the other derived ones;"
                  + " give one of them width=2, so that the host plays it");
        }
        common = model.encoding;
      }
    }
    return common;
  }

  /** Returns a player's personality priors, or else its network's table of moves. */
  private int[] table(int player) {
    Model model = model(player);
    return model == null
        ? players.get(player).priorWords(realSeats, traits.players())
        : MoveTable.of(model.encoding);
  }

  private void checkOpenings(StateCodec layout) {
    Game start = config.openings.get(0);
    if (realSeats == 1 && config.games % seats != 0) {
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

  /** Writes a player's settings and table, and returns the words of its tree. */
  private int putSettings(int player, int[] table, int tableAt) {
    SearchConfig search = players.get(player);
    int at = MatchKernel.SETTINGS + player * SearchSettings.WORDS;
    int each = search.rolloutsPerLeaf(0);
    search.write(input, at, each, tableAt);
    search.writeSchedule(input, at, traits);
    System.arraycopy(table, 0, input, tableAt, table.length);
    TreeShape shape =
        !inLanes(search)
            ? new TreeShape(traits, search.treeOptions())
            : search.model == null
                ? new TreeShape(traits, options)
                : LaneNetwork.shape(traits, options.version());
    int mostWords = search.treeWords(shape);
    if (search.algorithm == Algorithm.RANDOM || !inLanes(search)) {
      return 0;
    }
    long leaves = (search.budget() - 1) / each + 1;
    if (leaves > SearchConfig.MOST_LEAVES) {
      throw new IllegalArgumentException("a player can have 2^30 simulations, not " + leaves);
    }
    input[at + SearchSettings.LEAVES] = (int) leaves;
    Model model = search.model;
    int nodesPerLeaf = model == null ? shape.nodesPerLeaf() : model.encoding.nodesPerLeaf();
    // Leaves that a proof overtakes add nodes, and cost nothing.
    long overtaken = shape.batched ? 2L * BatchDefaults.width((int) leaves) : 0;
    int treeWords = (int) Math.min(shape.wordsAfter(leaves + overtaken, nodesPerLeaf), mostWords);
    input[at + SearchSettings.TREE_WORDS] = treeWords;
    if (model == null) {
      return treeWords + (shape.batched ? LaneBatches.words(shape, (int) leaves) : 0);
    }
    input[at + SearchSettings.MOVE_TABLE_AT] = tableAt;
    input[at + SearchSettings.OUTPUTS] = model.shape.outputs();
    return LaneNetwork.QUESTION_WORDS + treeWords;
  }

  /** Returns a tiny match of the same game, which takes every path through the kernel. */
  MatchSetup probe() {
    SearchConfig gumbel = new SearchConfig(Algorithm.GUMBEL);
    gumbel.rollouts = 6;
    gumbel.considered = 3;
    SearchConfig uct = new SearchConfig(Algorithm.UCT);
    uct.rollouts = 24;
    uct.rolloutsPerLeaf = 2;
    gumbel.version = options.version();
    uct.version = options.version();
    if (options.batched()) {
      uct.variety = 0.1f;
    } else if (options.version() > 1) {
      gumbel = inSimulations(gumbel, 6);
      uct = inSimulations(uct, 12);
    }
    MatchConfig probe = new MatchConfig(config.openings.subList(0, 1), gumbel, uct);
    probe.randomMoves = 1;
    return new MatchSetup(probe);
  }

  /** Returns a tiny match that has the same kernel as this one. */
  MatchSetup probeOfKernel() {
    if (!hasNetworks()) {
      return probe();
    }
    MatchConfig probe = new MatchConfig(config.openings.subList(0, 1), tiny(0), tiny(1));
    probe.randomMoves = 1;
    return new MatchSetup(probe);
  }

  private SearchConfig tiny(int player) {
    SearchConfig own = players.get(player);
    SearchConfig tiny = inSimulations(own, Math.min(own.budget(), 5));
    // A bias keeps the batched kernel.
    tiny.variety = own.isPlain() ? 0 : 0.1f;
    return tiny;
  }

  private static SearchConfig inSimulations(SearchConfig search, long simulations) {
    return search.with(
        next -> {
          next.rollouts = simulations;
          next.rolloutsPerLeaf = 1;
          next.inSimulations = true;
        });
  }

  /** Returns the steps between two evaluations that keep pace with a player of rollouts. */
  long stepsPerEvaluation() {
    int network = model(0) == null ? 1 : 0;
    return 2
        + (rollsOut(1 - network)
            ? players.get(1 - network).budget() / players.get(network).budget()
            : 0);
  }

  /** Returns all that the cost of a game depends on, which a network's weights do not. */
  Object profile() {
    List<Object> parts = new ArrayList<>(List.of(kernel.image(), config.horizon));
    for (SearchConfig player : players) {
      parts.add(player.with(next -> next.model = null).toString());
      parts.add(player.model == null ? "" : player.model.shape);
    }
    return parts;
  }

  boolean selfContained() {
    return players.stream().allMatch(this::inLanes);
  }

  long bytesPerGame() {
    long bytes = ((long) recordWords + regionWords + logWords + observationWords) * Integer.BYTES;
    for (int player = 0; player < 2; player++) {
      Model model = model(player);
      bytes += model == null ? 0 : DenseLayers.bytesPerRow(model.shape);
    }
    return bytes;
  }

  /** Returns the input for so many games, from this one on. */
  int[] input(int firstGame, int lanes) {
    int[] words = input.clone();
    words[MatchKernel.FIRST_GAME] = firstGame;
    words[MatchKernel.LOG_LANES] = logWords == 0 ? 0 : lanes;
    return words;
  }

  long openingsHash() {
    StateCodec layout = kernel.layout();
    long hash = 0;
    for (int at = input[MatchKernel.STARTS_AT]; at < input.length; at++) {
      if ((at - input[MatchKernel.STARTS_AT]) % layout.words() < layout.contentWords()) {
        hash = RandomStream.mix(hash + 1) ^ input[at];
      }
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
        realSeats == 1 || config.singleGames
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
      boolean searches = search.algorithm != Algorithm.RANDOM;
      perMove = Math.max(perMove, (searches ? search.budget() : 0) + search.rolloutsPerLeaf(0));
    }
    // Leaves that a proof overtakes are played, and their budget is spent again.
    return (long) ((2.0 * perMove + 1) * (traits.maxPlies() + 1));
  }

  int maxPlies() {
    return traits.maxPlies();
  }

  long hash(int lane, int[] records) {
    int at = lane * recordWords;
    long hash = Words.getLong(records, at + MatchKernel.MOVES_HASH);
    for (int seat = 0; seat < realSeats; seat++) {
      hash = hashScore(hash, records[at + MatchKernel.SCORES + seat]);
    }
    return hash;
  }

  static long hashScore(long hash, int score) {
    return RandomStream.mix(hash + 1) ^ score;
  }

  /** Returns a copy of a game's opening, with the dice that the game's moves rolled. */
  Simulator startOf(int game) {
    int opening = (game / seats) % config.openings.size();
    Simulator simulator = Simulator.onHost(States.copy(config.openings.get(opening)));
    simulator.random.family(MatchKernel.fate(config.seed, game / seats), 0);
    simulator.random.start(0);
    return simulator;
  }

  /** Plays a game's moves again, to name them. */
  GameRecord record(int game, Outcome outcome, int halfPoints) {
    int opening = (game / seats) % config.openings.size();
    Simulator simulator = startOf(game);
    StringJoiner text = new StringJoiner(" ");
    if (traits.randomMoves()) {
      text.add("seed=" + MatchKernel.fate(config.seed, game / seats));
    }
    for (int move : outcome.moves) {
      text.add(simulator.game.moveName(move));
      simulator.play(move);
    }
    return new GameRecord(
        game, opening, challengerSeat(game), rivalSeat(game), halfPoints / 2.0, text.toString());
  }
}
