package dev.manyplay.internal.check;

/** What a check has played move by move. */
public final class PlayCounts {
  /** Whether a call of the rules never returned. */
  public boolean stuck;

  public long playouts;
  long unfinished;
  long plies;
  long legalMoves;
  int mostMoves;
  int longest;

  @Override
  public String toString() {
    return playouts == 0
        ? "not played"
        : "played "
            + playouts
            + (playouts == 1 ? " game" : " games")
            + " move by move; the longest had "
            + longest
            + " plies, the widest position "
            + mostMoves
            + " moves";
  }
}
