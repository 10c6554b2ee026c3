package dev.manyplay.cli.options;

import dev.manyplay.Game;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.positions.MoveLines;
import dev.manyplay.cli.positions.Position;
import dev.manyplay.cli.positions.PositionReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The positions to work on: one given by its moves, a file of them, or else the start. */
public final class PositionOptions {
  @Option(
      names = {"-m", "--moves"},
      paramLabel = "MOVES",
      order = 110,
      description = "The moves from the start, separated or run together, such as 4453.")
  public @Nullable String moves;

  @Option(
      names = "--positions",
      paramLabel = "FILE",
      order = 111,
      description =
          "Positions as text, CSV, JSON Lines, OBF, PGN, GGF or SGF; - is standard input.")
  public @Nullable Path file;

  @Option(
      names = "--column",
      paramLabel = "COLUMN",
      order = 112,
      description = "Where the file has the moves: a name, a number from 1, or 'all' of each line.")
  @Nullable String column;

  /** Returns whether the positions come from a file, so that there may be many. */
  public boolean fromFile() {
    return file != null;
  }

  /** Reads all the positions, and refuses more than {@code most} with the given message. */
  public List<Position> readAll(Game start, Console console, int most, String tooMany)
      throws IOException {
    try (PositionReader source = open(start, console)) {
      List<Position> all = source.next(most + 1);
      if (all.size() > most) {
        throw new IllegalArgumentException(tooMany);
      }
      return all;
    }
  }

  public PositionReader open(Game start, Console console) throws IOException {
    if (file == null) {
      if (column != null) {
        throw new IllegalArgumentException("--column goes with --positions");
      }
      return PositionReader.of(start, moves == null ? "" : moves);
    }
    if (moves != null) {
      throw new IllegalArgumentException("give --moves or --positions, not both");
    }
    TextInput input = TextInput.open(file, console.in());
    try {
      return new PositionReader(start, input, MoveLines.of(input, start, column, console));
    } catch (IOException | RuntimeException e) {
      input.close();
      throw e;
    }
  }
}
