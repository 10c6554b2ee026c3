package dev.manyplay.internal.learn;

import dev.manyplay.internal.network.Model;
import java.util.List;

/**
 * All that a run needs to go on to the same bits, as of the end of a round. Nobody changes it.
 *
 * @param latest the network that the next cycle plays with
 * @param optimiser its master weights and their moments
 * @param games the state of every self-play game
 * @param window for each earlier cycle whose samples are still in use, how to play it again
 * @param asMoves whether games are given by their moves; see {@link StoredGames}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Checkpoint(
    Model champion,
    Model latest,
    float[] optimiser,
    int[] games,
    List<CycleStart> window,
    List<RoundRecord> rounds,
    boolean asMoves) {

  public Checkpoint(
      Model champion,
      Model latest,
      float[] optimiser,
      int[] games,
      List<CycleStart> window,
      List<RoundRecord> rounds) {
    this(champion, latest, optimiser, games, window, rounds, false);
  }

  /** The network and the games as a cycle began. */
  public record CycleStart(Model model, int[] games) {}
}
