package dev.manyplay.internal.rollout;

import dev.manyplay.Game;
import dev.manyplay.internal.engine.EngineCore;

/** A batch's contents at the moment it was submitted. */
public final class Snapshot {
  public static Snapshot of(Request request, EngineCore core) {
    throw new UnsupportedOperationException("ROLLOUTS");
  }

  public static Snapshot sample(Game position, EngineCore core) {
    throw new UnsupportedOperationException("ROLLOUTS");
  }

  public long rolloutsEach() {
    throw new UnsupportedOperationException("ROLLOUTS");
  }
}
