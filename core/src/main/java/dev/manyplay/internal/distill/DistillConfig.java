package dev.manyplay.internal.distill;

import dev.manyplay.internal.schedule.Settings;

/** All that decides a distillation's results. */
public final class DistillConfig extends Settings<DistillConfig> {
  public long seed;

  /** Of round 0. Each later round has half as many, and half as many updates. */
  public int episodes = 64;

  public int updates = 50_000;
  public int batch = 2048;
  public int daggerRounds = 1;

  /** The held-out episodes. */
  public int trials = 10;

  /** An episode ends after so many, or when all its agents have arrived. */
  public int steps = 500;

  int episodesOf(int round) {
    return round == 0 ? episodes : (episodes + 1) / 2;
  }

  int updatesOf(int round) {
    return round == 0 ? updates : (updates + 1) / 2;
  }
}
