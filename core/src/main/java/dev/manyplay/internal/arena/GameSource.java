package dev.manyplay.internal.arena;

/** Games being played, which arrive in an {@link OutcomeQueue}. */
interface GameSource {
  /** Returns whether nothing more will arrive, and throws if that is because of a failure. */
  boolean hasEnded();

  /** Drops the games that are unfinished. */
  void stop();
}
