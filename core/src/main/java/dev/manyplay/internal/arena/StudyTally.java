package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.arena.Counted;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.RandomStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Plays a study's games again from their logs, in order, and counts what happens in them. */
public final class StudyTally {
  private static final int MOST_NAMES = 1 << 16;

  /** The moves of one name. */
  public static final class Move {
    public final String name;
    public final Sample scores = new Sample();
    private long offered;
    private long chosen;
    private long lastOffer = -1;

    /** How often each seat has chosen it in the present game. */
    private final int[] choices;

    private Move(String name, int seats) {
      this.name = name;
      choices = new int[seats];
    }

    public long offered() {
      return offered;
    }

    public long chosen() {
      return chosen;
    }
  }

  public final List<Sample> seats;
  public final SortedMap<Integer, Long> lengths = new TreeMap<>();
  public final Map<String, Move> moves = new HashMap<>();
  public final Map<String, DoubleSummaryStatistics> counters = new HashMap<>();

  private final MatchSetup setup;
  private final SeenHashes distinct = new SeenHashes();
  private final List<Move> chosenInGame = new ArrayList<>();
  private int games;
  private long unfinished;
  private long decisions;
  private long checksum;

  StudyTally(MatchSetup setup) {
    this.setup = setup;
    seats = Stream.generate(Sample::new).limit(setup.realSeats).toList();
  }

  public int games() {
    return games;
  }

  public long distinctGames() {
    return distinct.count();
  }

  public long unfinishedGames() {
    return unfinished;
  }

  public long checksum() {
    return checksum;
  }

  /** A player that is a function of the position repeats its games, and repeats are no evidence. */
  public double independentShare() {
    return setup.config.deterministicPlayers() > 0 ? (double) distinct.count() / games : 1;
  }

  void add(Outcome outcome) {
    Simulator simulator = setup.startOf(games);
    int turns = 0;
    long hash = 0;
    for (int ply = 0; ply < outcome.moves.length; ply++) {
      int move = outcome.moves[ply];
      int mover = simulator.player();
      if (mover != Game.CHANCE
          && turns++ >= setup.config.randomMoves
          && simulator.listMoves() > 1) {
        countDecision(simulator, mover, move);
      }
      simulator.play(move);
      hash = MatchKernel.hashMove(hash, ply, move);
    }
    double[] scores = new double[seats.size()];
    for (int seat = 0; seat < scores.length; seat++) {
      int score = simulator.score(seat);
      hash = MatchSetup.hashScore(hash, score);
      scores[seat] = (double) score / Simulator.SCORE_ONE;
      seats.get(seat).add(scores[seat]);
    }
    if (hash != outcome.hash) {
      throw new IllegalStateException(
          "game " + games + " has other scores when its moves are played again; check the game");
    }
    countChoosers(scores);
    countOwn(simulator.game);
    lengths.merge(turns, 1L, Long::sum);
    unfinished += simulator.game.isOver() ? 0 : 1;
    distinct.add(RandomStream.mix(hash));
    checksum = RandomStream.mix(checksum + 1 + hash);
    games++;
  }

  private void countDecision(Simulator simulator, int mover, int choice) {
    for (int i = 0; i < simulator.list.size(); i++) {
      Move move = named(simulator.game.moveName(simulator.list.move(i)));
      // A name that is listed twice is one offer.
      move.offered += move.lastOffer == decisions ? 0 : 1;
      move.lastOffer = decisions;
    }
    decisions++;
    Move chosen = named(simulator.game.moveName(choice));
    chosen.chosen++;
    chosen.choices[mover]++;
    chosenInGame.add(chosen);
  }

  private Move named(String name) {
    Move move = moves.computeIfAbsent(name, key -> new Move(key, seats.size()));
    checkNames(moves, "moves");
    return move;
  }

  private static void checkNames(Map<String, ?> byName, String what) {
    if (byName.size() > MOST_NAMES) {
      throw new IllegalArgumentException(
          "a study counts " + what + " of at most " + MOST_NAMES + " names, and the game has more");
    }
  }

  private void countChoosers(double[] scores) {
    for (Move move : chosenInGame) {
      double sum = 0;
      int times = 0;
      for (int seat = 0; seat < scores.length; seat++) {
        sum += move.choices[seat] * scores[seat];
        times += move.choices[seat];
      }
      if (times > 0) {
        move.scores.add(sum / times);
        Arrays.fill(move.choices, 0);
      }
    }
    chosenInGame.clear();
  }

  private void countOwn(Game end) {
    if (end instanceof Counted counted) {
      counted
          .counters()
          .forEach(
              (name, value) ->
                  counters
                      .computeIfAbsent(name, key -> new DoubleSummaryStatistics())
                      .accept(value.doubleValue()));
      checkNames(counters, "counters");
    }
  }
}
