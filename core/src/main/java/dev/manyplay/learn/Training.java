package dev.manyplay.learn;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.internal.engine.Arguments;
import dev.manyplay.internal.engine.BackgroundWork;
import dev.manyplay.internal.engine.Wrapper;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.learn.Trainer;
import dev.manyplay.internal.learn.TrainingConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The settings of a run of {@link dev.manyplay.Engine#train}. Immutable; each setting returns a new
 * training. The defaults suit a large GPU, and are the same on every machine; see {@link #laptop}.
 */
public final class Training extends Wrapper<BackgroundWork<TrainingResult>> {
  private static final int MOST_ROUNDS = 100_000;

  private final TrainingConfig config;

  private Training(TrainingConfig config) {
    super((core, progress) -> new TrainingResult(Trainer.run(core, config, progress)));
    this.config = config;
  }

  /** Returns a training whose games begin in a copy of this position. */
  public static Training of(Game start) {
    if (start.isOver()) {
      throw new IllegalArgumentException("the game is over, so there is nothing to learn from it");
    }
    return new Training(new TrainingConfig(States.copy(start)));
  }

  /** Sets sizes that suit a machine without a large GPU: 2,048 games, 128 by 2, batches of 512. */
  public Training laptop() {
    return games(2048).width(128).depth(2).batch(512);
  }

  /** Sets how many games self-play runs at once, a multiple of 64. */
  public Training games(int games) {
    checkTiles("games", games, 1 << 20);
    return with(next -> next.games = games);
  }

  /** Sets the simulations of each search in self-play. */
  public Training simulations(int simulations) {
    Arguments.checkRange("simulations", simulations, 2, 1024);
    return with(next -> next.simulations = simulations);
  }

  /** Sets the units of each of the network's layers, a multiple of 64. */
  public Training width(int width) {
    checkTiles("the width", width, NetworkShape.MOST_WIDTH);
    return with(next -> next.width = width);
  }

  /** Sets the number of the network's residual layers. */
  public Training depth(int depth) {
    Arguments.checkRange("the depth", depth, 0, NetworkShape.MOST_DEPTH);
    return with(next -> next.depth = depth);
  }

  /** Sets the samples of each update of the weights, a multiple of 64. */
  public Training batch(int samples) {
    checkTiles("the batch", samples, 16_384);
    return with(next -> next.batch = samples);
  }

  public Training seed(long seed) {
    return with(next -> next.seed = seed);
  }

  /** Ends the run after this round. A folder's rounds count, so a larger number extends its run. */
  public Training rounds(int rounds) {
    Arguments.checkRange("rounds", rounds, 1, MOST_ROUNDS);
    return with(
        next -> {
          next.rounds = rounds;
          next.nanos = 0;
        });
  }

  /**
   * Plays one more round, and then each that should end within this time, in place of a number of
   * rounds. The result is exactly that of {@link #rounds} with the number of rounds that it has.
   */
  public Training time(Duration time) {
    if (time.compareTo(Duration.ofMillis(1)) < 0 || time.compareTo(Duration.ofDays(365)) > 0) {
      throw new IllegalArgumentException("the time must be from 1 ms to a year, not " + time);
    }
    return with(next -> next.nanos = time.toNanos());
  }

  /** Keeps the run in a folder after each round, and resumes the run that the folder holds. */
  public Training folder(Path folder) {
    Objects.requireNonNull(folder);
    return with(next -> next.folder = folder);
  }

  /**
   * Tells a listener of each round in order, first of those that the folder already holds. It is
   * called on the run's own thread, and an exception from it ends the run.
   */
  public Training onRound(Consumer<? super Round> listener) {
    Objects.requireNonNull(listener);
    return with(
        next -> {
          next.resumedListener = record -> listener.accept(new Round(record, true));
          next.listener = record -> listener.accept(new Round(record, false));
        });
  }

  /** Hands each new champion to a listener, on the run's own thread and before its round. */
  public Training onChampion(Consumer<? super Network> listener) {
    Objects.requireNonNull(listener);
    return with(next -> next.championListener = model -> listener.accept(new Network(model)));
  }

  /** Returns the games of self-play at once. */
  public int games() {
    return config.games;
  }

  /** Returns the samples of each update. */
  public int batch() {
    return config.batch;
  }

  /** Names the settings that decide what each round gives. */
  @Override
  public String toString() {
    return String.join(", ", config.describe());
  }

  private Training with(Consumer<TrainingConfig> change) {
    return new Training(config.with(change));
  }

  private static void checkTiles(String what, int value, int most) {
    Arguments.checkRange(what, value, NetworkShape.TILE, most);
    if (value % NetworkShape.TILE != 0) {
      throw new IllegalArgumentException(
          what + " must be a multiple of " + NetworkShape.TILE + ", not " + value);
    }
  }
}
