package dev.manyplay;

import dev.manyplay.internal.engine.EngineCore;

/** Reaches the constructor that users cannot. */
public final class EngineFactory {
  private EngineFactory() {}

  public static Engine of(EngineCore core) {
    return new Engine(core);
  }
}
