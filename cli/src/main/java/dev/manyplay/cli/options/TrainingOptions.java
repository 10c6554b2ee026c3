package dev.manyplay.cli.options;

import dev.manyplay.Game;
import dev.manyplay.learn.Training;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The sizes of a training. */
public final class TrainingOptions {
  /** A named set of sizes. */
  enum Preset {
    GPU,
    LAPTOP
  }

  @Option(
      names = "--preset",
      paramLabel = "NAME",
      order = 10,
      description =
          "gpu (default), or laptop: 2048 games, width 128, depth 2 and batch 512. The next options"
              + " change it.")
  @Nullable Preset preset;

  @Option(
      names = "--games",
      paramLabel = "N",
      order = 11,
      description = "Games that self-play runs at once, a multiple of 64 (default: 32768).")
  @Nullable Integer games;

  @Option(
      names = "--sims",
      paramLabel = "N",
      order = 12,
      description = "Simulations for each move of self-play (default: 16).")
  @Nullable Integer simulations;

  @Option(
      names = "--width",
      paramLabel = "N",
      order = 13,
      description = "Units of each layer, a multiple of 64 (default: 512).")
  @Nullable Integer width;

  @Option(
      names = "--depth",
      paramLabel = "N",
      order = 14,
      description = "Residual layers (default: 4).")
  @Nullable Integer depth;

  @Option(
      names = "--batch",
      paramLabel = "N",
      order = 15,
      description = "Samples of each update, a multiple of 64 (default: 8192).")
  @Nullable Integer batch;

  public boolean anyGiven() {
    return Stream.of(preset, games, simulations, width, depth, batch).anyMatch(Objects::nonNull);
  }

  public Training training(Game start) {
    Training training = Training.of(start);
    training = preset == Preset.LAPTOP ? training.laptop() : training;
    training = games == null ? training : training.games(games);
    training = simulations == null ? training : training.simulations(simulations);
    training = width == null ? training : training.width(width);
    training = depth == null ? training : training.depth(depth);
    return batch == null ? training : training.batch(batch);
  }
}
