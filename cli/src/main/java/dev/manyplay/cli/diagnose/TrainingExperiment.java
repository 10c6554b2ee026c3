package dev.manyplay.cli.diagnose;

import dev.manyplay.DeviceInfo;
import dev.manyplay.Engine;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.learn.Round;
import dev.manyplay.learn.Training;

/**
 * Plays a training's first round at two sizes. Games and batch change together, so both rounds have
 * about as many launches, and only the work in each differs.
 */
public final class TrainingExperiment {
  private static final int FACTOR = 4;
  private static final int TILE = 64;
  private static final int LARGEST_BATCH = 16_384;
  private static final int LARGEST_GAMES = 1 << 20;

  private TrainingExperiment() {}

  public static TrainingDiagnosis run(Engine engine, Training training, Console console) {
    int games = training.games();
    int batch = training.batch();
    // Too small a training is compared with a larger one.
    Training other =
        games >= FACTOR * TILE && (batch >= FACTOR * TILE || games > LARGEST_GAMES / FACTOR)
            ? training.games(quarter(games)).batch(quarter(batch))
            : training.games(games * FACTOR).batch(Math.min(batch * FACTOR, LARGEST_BATCH));
    // The JIT compiler and the first spot checks would count as latency.
    firstRound(engine, training.games(TILE).batch(TILE), "warm-up", console);
    Round compared = firstRound(engine, other, "other size", console);
    Round round = firstRound(engine, training, "own size", console);
    return new TrainingDiagnosis(
        round, games, compared, other.games(), engine.devices().stream().anyMatch(DeviceInfo::gpu));
  }

  private static int quarter(int size) {
    return Math.max(1, size / FACTOR / TILE) * TILE;
  }

  private static Round firstRound(Engine engine, Training training, String name, Console console) {
    return Progress.await(console, name, 100, engine.train(training.rounds(1))).rounds().get(0);
  }
}
