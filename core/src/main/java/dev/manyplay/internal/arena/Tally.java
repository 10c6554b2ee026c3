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
  private final boolean solo;

  /** The games of a round. */
  private final int seats;

  /** Losses, draws and wins. */
  private final long[] results;

  /** The same for the rounds that are evidence; a pair of games for one is a single result. */
  private final long[] evidence;

  private final long[] rounds;

  /** The {@link Outcome#result} of each game of the present round. */
  private final int[] round;

  private final SeenHashes distinct;

  /** The openings, and the games by the challenger's seat, of deterministic rounds. */
  private final SeenHashes seen;

  private boolean deterministic;
  private boolean repeated;
  private int games;
  private long simulations;
  private long checksum;
  private double llr;
  private boolean decided;

  Tally(int players, MatchConfig.@Nullable Test test) {
    this.test = test;
    solo = players == 1;
    seats = Math.max(2, players);
    results = new long[3];
    evidence = new long[3];
    rounds = new long[2 * seats + 1];
    round = new int[seats];
    distinct = new SeenHashes();
    seen = new SeenHashes();
  }

  Tally(Tally other) {
    test = other.test;
    solo = other.solo;
    seats = other.seats;
    results = other.results.clone();
    evidence = other.evidence.clone();
    rounds = other.rounds.clone();
    round = other.round.clone();
    distinct = new SeenHashes(other.distinct);
    seen = new SeenHashes(other.seen);
    deterministic = other.deterministic;
    repeated = other.repeated;
    games = other.games;
    simulations = other.simulations;
    checksum = other.checksum;
    llr = other.llr;
    decided = other.decided;
  }

  int games() {
    return games;
  }

  long distinctGames() {
    return distinct.count();
  }

  /**
   * Makes the next round no evidence if one of its games has been played before. Another order of
   * moves to a known opening would hide that, so such a round is none either.
   */
  void beginDeterministicRound(Openings.Opening opening) {
    deterministic = true;
    repeated = !seen.add(opening.position()) && !seen.contains(opening.path());
    if (!repeated) {
      seen.add(opening.path());
    }
  }

  /** Adds the next game, which began in the position with this hash. */
  void add(Outcome outcome, long start) {
    int seat = games++ % seats;
    long game = RandomStream.mix(start + outcome.hash);
    distinct.add(game);
    repeated |= deterministic && !seen.add(RandomStream.mix(game + seat));
    round[seat] = outcome.result;
    simulations += outcome.simulations;
    checksum = RandomStream.mix(checksum + 1 + outcome.hash);
    if (!solo) {
      results[outcome.result]++;
    }
    if (seat == seats - 1) {
      endRound();
    }
  }

  private void endRound() {
    if (solo) {
      Arrays.fill(round, Outcome.halfPoints(round[0], round[1]));
      results[round[0]] += 2;
    }
    if (repeated) {
      return;
    }
    int halfPoints = 0;
    for (int seat = 0; seat < seats; seat++) {
      halfPoints += round[seat];
      evidence[round[seat]] += solo && seat > 0 ? 0 : 1;
    }
    rounds[halfPoints]++;
    if (test != null) {
      llr = test.sprt().llr(test.trinomial() ? evidence : rounds);
      decided = test.sprt().verdict(llr) != Verdict.UNDECIDED;
    }
  }

  /** Returns whether a sequential test has ended the match. */
  boolean decided() {
    return decided;
  }

  boolean hasStanding() {
    return games > (solo ? 1 : 0);
  }

  Standing standing() {
    long[] singleGames = games < seats || !(solo || deterministic) ? results : evidence;
    boolean byGames = games < seats || (test != null && test.trinomial());
    return new Standing(
        results[2],
        results[1],
        results[0],
        Arrays.stream(rounds).boxed().toList(),
        Elo.of(byGames ? singleGames : rounds),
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
