package dev.manyplay.arena;

import java.util.Map;

/** A game with counters of its own, which a {@link Balance} study reports. */
public interface Counted {
  /**
   * Returns named figures of a game that has ended, such as the gold left, changing no state. Runs
   * on the host only, so any Java will do.
   */
  Map<String, ? extends Number> counters();
}
