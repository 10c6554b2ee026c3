package dev.manyplay.cli.positions;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stream of positions, read a chunk at a time so that any number fits in memory. */
public final class PositionReader implements Closeable {
  private final Game start;
  private final @Nullable TextInput input;
  private final MoveLines lines;
  private long count;

  public PositionReader(Game start, @Nullable TextInput input, MoveLines lines) {
    this.start = start;
    this.input = input;
    this.lines = lines;
  }

  public static PositionReader of(Game start, String moves) {
    Deque<Line> only = new ArrayDeque<>(List.of(new Line(0, moves)));
    return new PositionReader(start, null, only::poll);
  }

  /** Returns how many positions have been read, which is the index of the next. */
  public long count() {
    return count;
  }

  /** Returns up to {@code most} more positions; none at the end. The first chunk is never empty. */
  public List<Position> next(int most) throws IOException {
    List<Position> chunk = new ArrayList<>();
    Line line;
    while (chunk.size() < most && (line = lines.next()) != null) {
      chunk.add(play(line));
    }
    count += chunk.size();
    if (count == 0 && input != null) {
      throw new IllegalArgumentException(input.name() + " holds no positions");
    }
    return chunk;
  }

  /** Returns the next position, or null at the end. */
  public @Nullable Position next() throws IOException {
    List<Position> chunk = next(1);
    return chunk.isEmpty() ? null : chunk.get(0);
  }

  private Position play(Line line) {
    try {
      return new Position(after(start, line.text()), line.text());
    } catch (IllegalArgumentException e) {
      if (e.getClass() != IllegalArgumentException.class) {
        throw e;
      }
      String place = input == null ? "--moves" : input.name() + ", line " + line.number();
      throw new IllegalArgumentException(place + ": " + e.getMessage(), e);
    }
  }

  /** Plays a line of moves. Blank lines are passed over in files, so the start has two names. */
  public static Game after(Game start, String moves) {
    Game fromBoard = OthelloBoards.play(start, moves);
    if (fromBoard != null) {
      return fromBoard;
    }
    boolean none =
        (moves.equals("-") || moves.equalsIgnoreCase("start"))
            && Notation.legalMoves(start).stream().noneMatch(moves::equalsIgnoreCase);
    return Notation.play(start, none ? "" : moves);
  }

  @Override
  public void close() throws IOException {
    if (input != null) {
      input.close();
    }
  }
}
