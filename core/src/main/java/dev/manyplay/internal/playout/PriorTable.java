package dev.manyplay.internal.playout;

import org.jspecify.annotations.Nullable;

/** A view of one position's priors: float bits in a buffer, a row for each player. */
public final class PriorTable {
  private final int players;
  private int @Nullable [] words;
  private int start;
  private int perPlayer;

  public PriorTable(int players) {
    this.players = players;
  }

  /** Points at the priors; with none for each player, every prior is 0. */
  public void view(int[] words, int start, int perPlayer) {
    this.words = words;
    this.start = start;
    this.perPlayer = perPlayer;
  }

  public float get(int player, int index) {
    if (player < 0 || player >= players || index < 0) {
      throw new IndexOutOfBoundsException(
          "prior(" + player + ", " + index + ") in a game of " + players + " players");
    }
    int[] source = words;
    if (perPlayer == 0 || source == null) {
      return 0;
    }
    if (index >= perPlayer) {
      throw new IndexOutOfBoundsException(
          "prior(" + player + ", " + index + "), but each player has " + perPlayer + " priors");
    }
    return Float.intBitsToFloat(source[start + player * perPlayer + index]);
  }
}
