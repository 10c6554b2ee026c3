package dev.manyplay.arena;

import dev.manyplay.Report;
import java.util.List;

/**
 * How a match ended.
 *
 * @param records the games that count, if the match was asked to keep them
 * @param resumedGames how many of the games came from a journal
 * @param wholeGamesOnDevices whether devices played whole games, so that the report counts games;
 *     otherwise the host played them, and it counts the rollouts of their leaves
 * @param version of the algorithms; equal inputs give equal results within one version
 */
public record MatchResult(
    Standing standing,
    List<GameRecord> records,
    long resumedGames,
    boolean wholeGamesOnDevices,
    int version,
    Report report) {

  public MatchResult {
    records = List.copyOf(records);
  }
}
