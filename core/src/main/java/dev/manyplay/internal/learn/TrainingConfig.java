package dev.manyplay.internal.learn;

import dev.manyplay.Game;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.schedule.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings of a training run. No default depends on the devices. */
public final class TrainingConfig extends Settings<TrainingConfig> {
  /** Changes whenever equal settings may give another network. */
  public static final int VERSION = 1;

  public final Game start;
  public int games = 32_768;
  public int simulations = 16;
  public int width = 512;
  public int depth = 4;
  public int batch = 8192;
  public long seed;

  // How much is done, and where it goes. None of these changes what a round gives.
  public int rounds = 30;

  /** Replaces {@link #rounds} if it is not 0. */
  public long nanos;

  public transient @Nullable Path folder;
  public transient Consumer<RoundRecord> listener = round -> {};

  /** Is told of each round that the folder holds, before any other is played. */
  public transient Consumer<RoundRecord> resumedListener = round -> {};

  public transient Consumer<Model> championListener = champion -> {};

  public TrainingConfig(Game start) {
    this.start = start;
  }

  /** Returns lines of "name: value" with the settings that a resumed run must share. */
  public List<String> describe() {
    return List.of(
        "algorithm: " + VERSION,
        "game: " + start.getClass().getName(),
        "games: " + games,
        "simulations: " + simulations,
        "width: " + width,
        "depth: " + depth,
        "batch: " + batch,
        "seed: " + seed);
  }
}
