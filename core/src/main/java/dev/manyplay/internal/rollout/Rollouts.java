package dev.manyplay.internal.rollout;

import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.schedule.Meter;

/** Plays batches on an engine. */
public final class Rollouts {
  /** Makes the note that is attached to an exception of the rules. */
  @FunctionalInterface
  public interface Blame {
    Throwable of(int position, long key, long seed, long rollout);
  }

  private Rollouts() {}

  public static Totals play(Snapshot snapshot, EngineCore core, Meter meter, Blame blame) {
    throw new UnsupportedOperationException("ROLLOUTS");
  }

  public static Report prepare(Snapshot snapshot, EngineCore core, Meter meter) {
    throw new UnsupportedOperationException("ROLLOUTS");
  }

  public static String source(Game position) {
    throw new UnsupportedOperationException("ROLLOUTS");
  }
}
