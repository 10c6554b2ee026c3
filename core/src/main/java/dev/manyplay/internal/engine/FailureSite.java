package dev.manyplay.internal.engine;

/** Says where a game's rules threw, among the suppressed exceptions of theirs. */
public final class FailureSite extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Takes words that begin with "in". */
  public FailureSite(String where) {
    super(where, null, false, false);
  }
}
