package dev.manyplay;

import dev.manyplay.arena.MatchResult;
import dev.manyplay.internal.arena.Referee;
import java.util.List;

/** How a match ended, and how its games came about. */
public final class MatchDetails {
  private final Referee.Ruling ruling;

  MatchDetails(Referee.Ruling ruling) {
    this.ruling = ruling;
  }

  public MatchResult result() {
    return ruling.result();
  }

  /**
   * Returns how many games differed in their opening, their moves or their scores. Above
   * 2<sup>20</sup> it is an upper bound.
   */
  public long distinctGames() {
    return ruling.distinctGames();
  }

  /** Returns the random moves that began each round, whether they were set or chosen. */
  public int randomMoves() {
    return ruling.randomMoves();
  }

  /**
   * Returns a message for each game that a GTP engine lost by hanging, dying or breaking the rules.
   * Games that came from a journal have none.
   */
  public List<String> forfeits() {
    return ruling.forfeits();
  }
}
