package dev.manyplay.arena;

import java.util.List;
import java.util.OptionalDouble;

/**
 * The tally of a match's first games, from the challenger's side.
 *
 * @param rounds how many whole rounds scored 0, 0.5, 1 and so on; with two players, the five counts
 *     of pairs. Rounds that deterministic players repeated are left out, as they are of {@code
 *     elo}, {@code llr} and the verdict
 * @param llr the sequential test's ratio after the last whole round, if the match has a test
 * @param simulations the leaves that both players' searches evaluated
 * @param checksum covers every move and score, in the order of the games
 */
public record Standing(
    long wins,
    long draws,
    long losses,
    List<Long> rounds,
    Elo elo,
    OptionalDouble llr,
    Verdict verdict,
    long simulations,
    long checksum) {

  public Standing {
    rounds = List.copyOf(rounds);
  }

  public long games() {
    return wins + draws + losses;
  }

  /** Returns the games that were played but are no evidence, because their rounds were repeats. */
  public long repeatedGames() {
    int seats = rounds.size() / 2;
    return (games() / seats - rounds.stream().mapToLong(Long::longValue).sum()) * seats;
  }
}
