package dev.manyplay.cli.positions;

import dev.manyplay.Game;
import dev.manyplay.cli.io.Cells;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.CsvWriter;
import dev.manyplay.cli.io.JsonInput;
import dev.manyplay.cli.io.TableReader;
import dev.manyplay.cli.io.TableReader.Header;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The moves of each position in a file, freed from the form that the file gave them. */
public interface MoveLines {
  /** The names of a column of moves, the likeliest first. */
  String NAMES = "moves|movelist|movesequence|sequence|opening|actions|position|positions|move";

  String NO_MOVES =
      "the row has no moves, and may be totals, units or a comment; delete it, or give its moves"
          + " as \"start\"";

  /** Returns the next position's moves and line number, or null at the end. */
  @Nullable Line next() throws IOException;

  /** Tells the form of a file from its first lines. */
  static MoveLines of(TextInput input, Game start, @Nullable String column, Console console)
      throws IOException {
    boolean named = column != null && !column.matches("(?i)\\d{1,9}|all");
    String names = column != null && named ? column : NAMES;
    LineLayout layout = new LineLayout(start);
    Comments comments = new Comments(layout);
    input.keepLines(comments::startsWithMove);
    if (column == null
        && input.peek(1).stream().anyMatch(line -> Comments.recordedMoves(line.text()) != null)) {
      // The form is known, so the moves' names need not be told from titles, columns or JSON.
      return () -> {
        Line line = input.next();
        return line == null ? null : new Line(line.number(), comments.strip(line.text()));
      };
    }
    MoveLines games = column == null ? GameFiles.open(input, start, comments, console) : null;
    if (games != null) {
      return games;
    }
    if (JsonInput.isAt(input)) {
      return new JsonMoveLines(input, names);
    }
    Header header = Header.find(input, keys -> TableReader.indexOf(keys, names) >= 0);
    if (header != null && (named || (column == null && isTable(input, header)))) {
      return fromTable(new TableReader(input, header), names, input.name(), console);
    }
    if (named) {
      throw new IllegalArgumentException(input.name() + " has no column named " + column);
    }
    return new HeaderlessMoveLines(input, layout, column, console);
  }

  /** Tells a header from a title that merely has such a word in it, and from a list's heading. */
  private static boolean isTable(TextInput input, Header header) throws IOException {
    if (header.keys().stream().filter(key -> !key.isEmpty()).count() < 2) {
      return false;
    }
    List<List<String>> rows =
        input.peek(TableReader.SAMPLE).stream()
            .filter(line -> line.number() > header.line().number())
            .map(line -> Cells.split(line.text(), header.delimiter()))
            .filter(cells -> cells != null)
            .toList();
    return header.delimiter() == ' '
        ? rows.stream().allMatch(cells -> cells.size() == header.keys().size())
        : rows.isEmpty() || rows.stream().anyMatch(cells -> cells.size() > 1);
  }

  private static MoveLines fromTable(
      TableReader table, String names, String file, Console console) {
    return () -> {
      if (!table.next()) {
        return null;
      }
      if (table.endsBefore(names)) {
        throw table.error("the row ends before the column of moves");
      }
      if (isBlank(table.text(names)) && table.isDoubtful(names)) {
        throw table.error(NO_MOVES);
      }
      return fromCell(table.text(names), file, table.line(), console);
    };
  }

  static boolean isBlank(String moves) {
    return moves.isEmpty() || moves.equals("-");
  }

  /** Undoes what a spreadsheet does to moves that look like a number, where that is possible. */
  static Line fromCell(String cell, String file, long line, Console console) {
    if (isBlank(cell)) {
      console.note("%s, line %d has no moves, so it is the start".formatted(file, line));
    }
    if (cell.indexOf('.') > 0 && cell.matches("\\d\\.\\d+[eE]\\+?\\d+")) {
      throw new IllegalArgumentException(
          "%s, line %d: the moves were saved as the rounded number %s; format them as text"
              .formatted(file, line, cell));
    }
    boolean asFloat = cell.endsWith(".0") && cell.matches("\\d{1,15}\\.0");
    return new Line(line, CsvWriter.unguard(asFloat ? cell.substring(0, cell.length() - 2) : cell));
  }
}
