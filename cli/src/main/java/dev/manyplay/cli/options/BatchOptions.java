package dev.manyplay.cli.options;

import dev.manyplay.Batch;
import dev.manyplay.Game;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.positions.Position;
import dev.manyplay.cli.positions.PriorsReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How positions are played out. */
public final class BatchOptions extends PlayoutOptions {
  @Option(
      names = "--priors",
      paramLabel = "FILE",
      order = 122,
      description = "Personality priors as JSON, by player or by position and player.")
  @Nullable Path priors;

  @Option(
      names = "--observer",
      paramLabel = "PLAYER",
      order = 123,
      description = "Redraw what this seat, from 0, cannot see (default: the player to move).")
  public @Nullable Integer observer;

  @Option(
      names = "--omniscient",
      order = 124,
      description = "Play from the true state, redrawing nothing.")
  public boolean omniscient;

  public boolean anyButSeedGiven() {
    return horizon != null || priors != null || observer != null || omniscient;
  }

  /** Opens the priors file; without the option, the reader gives every batch back unchanged. */
  public PriorsReader openPriors(Game start, Console console) throws IOException {
    if (omniscient && observer != null) {
      throw new IllegalArgumentException("give --observer or --omniscient, not both");
    }
    return new PriorsReader(priors, start, console);
  }

  /** Returns a batch of the next chunk of positions, the first of which has index {@code first}. */
  public Batch batch(List<Position> chunk, long first, PriorsReader reader) throws IOException {
    Batch batch =
        Batch.of(chunk.stream().map(Position::game).toList())
            .keys(LongStream.range(first, first + chunk.size()).toArray())
            .seed(seed);
    if (horizon != null) {
      batch = batch.horizon(horizon);
    }
    if (omniscient) {
      batch = batch.omniscient();
    } else {
      batch = observer == null ? batch.observerToMove() : batch.observer(observer);
    }
    return reader.addTo(batch, chunk.size());
  }

  /** Returns a batch of one position. */
  public Batch batch(Game position, Console console) throws IOException {
    return batch(position, List.of(new Position(position, "")), console);
  }

  /** Returns a batch of all the positions, which must use up the priors. */
  public Batch batch(Game start, List<Position> all, Console console) throws IOException {
    try (PriorsReader reader = openPriors(start, console)) {
      Batch batch = batch(all, 0, reader);
      reader.checkUsedUp();
      return batch;
    }
  }
}
