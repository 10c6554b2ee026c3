package dev.manyplay.internal.arena;

import dev.manyplay.arena.Elo;
import dev.manyplay.arena.Standing;
import dev.manyplay.arena.Verdict;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.stats.ScoreDistribution;
import java.util.Arrays;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The count of a match's games, which must be added in their order. */
final class Tally {
  private final MatchConfig.@Nullable Test test;
  private final int seats;

  /** Losses, draws and wins. */
  private final long[] results;

  private final long[] rounds;
  private int games;
  private int roundHalfPoints;
  private long simulations;
  private long checksum;
  private double llr;

  Tally(int seats, MatchConfig.@Nullable Test test) {
    this.seats = seats;
    this.test = test;
    results = new long[3];
    rounds = new long[2 * seats + 1];
  }

  Tally(Tally other) {
    seats = other.seats;
    test = other.test;
    results = other.results.clone();
    rounds = other.rounds.clone();
    games = other.games;
    roundHalfPoints = other.roundHalfPoints;
    simulations = other.simulations;
    checksum = other.checksum;
    llr = other.llr;
  }

  int games() {
    return games;
  }

  void add(Outcome outcome) {
    results[outcome.halfPoints]++;
    roundHalfPoints += outcome.halfPoints;
    simulations += outcome.simulations;
    checksum = RandomStream.mix(checksum + 1 + outcome.hash);
    if (++games % seats == 0) {
      rounds[roundHalfPoints]++;
      roundHalfPoints = 0;
      if (test != null) {
        llr = test.sprt().llr(test.trinomial() ? results : rounds);
      }
    }
  }

  /** Returns whether a sequential test has ended the match. */
  boolean decided() {
    return test != null && test.sprt().verdict(llr) != Verdict.UNDECIDED;
  }

  /** Returns the standing; there must be a game. */
  Standing standing() {
    boolean byGames = games < seats || (test != null && test.trinomial());
    return new Standing(
        results[2],
        results[1],
        results[0],
        Arrays.stream(rounds).boxed().toList(),
        Elo.of(byGames ? results : rounds),
        test == null ? OptionalDouble.empty() : OptionalDouble.of(llr),
        test == null ? verdictOfFixedLength() : test.sprt().verdict(llr),
        simulations,
        checksum);
  }

  /**
   * Tests the rounds' lead against its spread about an even score. Their spread about their own
   * mean would be zero after one round, and decide any match at once.
   */
  private Verdict verdictOfFixedLength() {
    double lead = 0;
    double squares = 0;
    for (int halfPoints = 0; halfPoints < rounds.length; halfPoints++) {
      double margin = halfPoints - seats;
      lead += margin * (double) rounds[halfPoints];
      squares += margin * margin * (double) rounds[halfPoints];
    }
    if (Math.abs(lead) <= ScoreDistribution.Z_95 * Math.sqrt(squares)) {
      return Verdict.UNDECIDED;
    }
    return lead > 0 ? Verdict.PROMOTE : Verdict.REJECT;
  }
}
