package dev.manyplay.internal.search;

/** Says where a game's rules threw, among the suppressed exceptions of theirs. */
public final class Place extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Takes words that begin with "in". */
  public Place(String where) {
    super(where, null, false, false);
  }
}
