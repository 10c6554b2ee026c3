package dev.manyplay.internal.arena;

import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.schedule.Meter;

/** Games being played, which arrive in an {@link OutcomeQueue}. */
interface GameSource {
  /** Starts on the games from {@code first} to the last, on devices if they can play them whole. */
  static GameSource start(
      MatchSetup setup, int first, OutcomeQueue queue, EngineCore core, Meter meter) {
    return setup.selfContained()
        ? DeviceGames.start(setup, first, queue, core.scheduler(), meter)
        : HostGames.start(setup, first, queue, core, meter);
  }

  /** Returns whether nothing more will arrive, and throws if that is because of a failure. */
  boolean hasEnded();

  /** Drops the games that are unfinished. */
  void stop();
}
