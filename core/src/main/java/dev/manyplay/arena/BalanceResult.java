package dev.manyplay.arena;

import dev.manyplay.Report;
import dev.manyplay.internal.arena.Sample;
import dev.manyplay.internal.arena.Study;
import dev.manyplay.internal.arena.StudyTally;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a {@link Balance} study found. Immutable. */
public final class BalanceResult {
  private final Study.Findings findings;
  private final StudyTally tally;

  BalanceResult(Study.Findings findings) {
    this.findings = findings;
    tally = findings.tally();
  }

  public long games() {
    return tally.games();
  }

  /** Returns how many games differed in their moves or scores; above 2<sup>20</sup>, a bound. */
  public long distinctGames() {
    return tally.distinctGames();
  }

  /** Returns how many games were scored before their end, at the horizon or {@code maxPlies}. */
  public long unfinishedGames() {
    return tally.unfinishedGames();
  }

  /** Returns the random moves that began each game, whether they were set or chosen. */
  public int randomMoves() {
    return findings.randomMoves();
  }

  /** Returns each seat's mean score. */
  public List<Score> seats() {
    return tally.seats.stream().map(sample -> new Score(sample, tally.independentShare())).toList();
  }

  /** Returns the number of games of each length, in players' moves. */
  public SortedMap<Integer, Long> lengths() {
    return Collections.unmodifiableSortedMap(tally.lengths);
  }

  /**
   * Returns the moves that were offered, by name. Those that most surely go with a good score come
   * first: the order is that of {@link Score#low}.
   */
  public List<MoveUse> moves() {
    return tally.moves.values().stream()
        .map(move -> new MoveUse(move, new Score(move.scores, tally.independentShare())))
        .sorted(
            Comparator.comparingDouble((MoveUse move) -> -move.score().low())
                .thenComparing(MoveUse::name))
        .toList();
  }

  /** Returns a summary of each counter of a {@link Counted} game, over the games that gave it. */
  public SortedMap<String, DoubleSummaryStatistics> counters() {
    SortedMap<String, DoubleSummaryStatistics> copy = new TreeMap<>();
    tally.counters.forEach(
        (name, values) -> {
          DoubleSummaryStatistics own = new DoubleSummaryStatistics();
          own.combine(values);
          copy.put(name, own);
        });
    return copy;
  }

  /** Returns a hash of every game's moves and scores, which does not depend on the devices. */
  public long checksum() {
    return tally.checksum();
  }

  /** As {@link MatchResult#wholeGamesOnDevices}. */
  public boolean wholeGamesOnDevices() {
    return findings.wholeGamesOnDevices();
  }

  public Report report() {
    return findings.report();
  }

  /** A mean of scores from 0 to 1, and its 95% interval. */
  public static final class Score {
    private final Sample sample;
    private final double independentShare;

    private Score(Sample sample, double independentShare) {
      this.sample = sample;
      this.independentShare = independentShare;
    }

    /** Returns the number of games that it is the mean of. */
    public long games() {
      return sample.count();
    }

    /** Returns NaN if there were no games. */
    public double mean() {
      return sample.mean();
    }

    public double low() {
      return sample.bound(-1, independentShare);
    }

    public double high() {
      return sample.bound(1, independentShare);
    }
  }

  /** The use of one move in decisions. Chance, forced moves and random openings are none. */
  public static final class MoveUse {
    private final StudyTally.Move move;
    private final Score score;

    private MoveUse(StudyTally.Move move, Score score) {
      this.move = move;
      this.score = score;
    }

    public String name() {
      return move.name;
    }

    /** Returns in how many decisions it was legal. */
    public long offered() {
      return move.offered();
    }

    public long chosen() {
      return move.chosen();
    }

    /**
     * Returns how the games in which it was chosen ended for its chooser. Where several seats chose
     * it in one game, each weighs by how often it did.
     */
    public Score score() {
      return score;
    }
  }
}
