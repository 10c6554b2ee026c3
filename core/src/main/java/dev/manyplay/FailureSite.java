package dev.manyplay;

import java.util.Arrays;
import java.util.Optional;

/**
 * Says where in a search or a match a game's rules threw. The engine throws the rules' own
 * exception, with this among its suppressed exceptions. A batch has {@link FailedRollout} instead.
 *
 * <p>The message is for people, and its wording may change.
 */
public final class FailureSite extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Takes words that complete "the rules failed", such as "in game 3 of the match". */
  public FailureSite(String where) {
    super(where, null, false, false);
  }

  /** Returns the site of an exception, if the rules threw it in a search or a match. */
  public static Optional<FailureSite> of(Throwable thrown) {
    return Arrays.stream(thrown.getSuppressed())
        .filter(FailureSite.class::isInstance)
        .map(FailureSite.class::cast)
        .reduce((earlier, later) -> later);
  }
}
