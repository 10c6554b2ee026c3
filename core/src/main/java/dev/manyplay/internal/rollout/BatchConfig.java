package dev.manyplay.internal.rollout;

import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.schedule.Settings;
import org.jspecify.annotations.Nullable;

/** The settings of a batch. */
public final class BatchConfig extends Settings<BatchConfig> {
  public static final long MOST_ROLLOUTS = 1L << 62;

  static final int NO_OBSERVER = Integer.MIN_VALUE;

  public final Game[] positions;
  public long rolloutsEach = 1;
  public long seed;
  public long firstRollout;
  public int horizon = Simulator.NO_HORIZON;
  public int observer = NO_OBSERVER;
  public long @Nullable [] keys;

  /** No table, one for all positions, or one for each. */
  public float[][][] priors = {};

  public BatchConfig(Game[] positions) {
    this.positions = positions;
  }
}
