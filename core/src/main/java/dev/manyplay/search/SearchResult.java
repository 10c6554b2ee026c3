package dev.manyplay.search;

import dev.manyplay.Report;
import java.util.List;

/**
 * What a search found.
 *
 * @param move the move to play
 * @param value its expected score for the player to move, from 0 to 1
 * @param proven whether the position is solved, so that {@code value} is exact
 * @param rollouts the budget spent; as a budget of its own it repeats a search that began afresh
 * @param reusedVisits the visits inherited from the search before
 * @param moves every legal move, {@code move} first and the rest by visits
 * @param line the expected continuation, {@code move} first and chance moves included
 * @param version of the algorithm; equal inputs give equal results within one version
 */
public record SearchResult(
    int move,
    double value,
    boolean proven,
    long rollouts,
    long reusedVisits,
    List<Move> moves,
    List<Integer> line,
    int version,
    Report report) {

  public SearchResult {
    moves = List.copyOf(moves);
    line = List.copyOf(line);
  }

  /**
   * One legal move.
   *
   * @param visits the leaves evaluated below it
   * @param value its mean score for the player to move, exact if proven, and 0 without visits
   */
  public record Move(int move, long visits, double value, boolean proven) {}
}
