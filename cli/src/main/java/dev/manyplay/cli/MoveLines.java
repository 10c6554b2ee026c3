package dev.manyplay.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Game;
import dev.manyplay.cli.io.Cells;
import dev.manyplay.cli.io.Csv;
import dev.manyplay.cli.io.JsonInput;
import dev.manyplay.cli.io.TableReader;
import dev.manyplay.cli.io.TableReader.Header;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The moves of each position in a file, freed from the form that the file gave them. */
interface MoveLines {
  /** The names of a column of moves, the likeliest first. */
  String NAMES = "moves|movelist|movesequence|sequence|opening|actions|position|positions|move";

  /** Returns the next position's moves and line number, or null at the end. */
  @Nullable Line next() throws IOException;

  /** Tells the form of a file from its first lines. */
  static MoveLines of(TextInput input, Game start, @Nullable String column, Console console)
      throws IOException {
    boolean named = column != null && !column.matches("(?i)\\d{1,9}|all");
    String names = column != null && named ? column : NAMES;
    if (JsonInput.isAt(input)) {
      return fromJson(input, names);
    }
    Header header = Header.find(input, keys -> TableReader.indexOf(keys, names) >= 0);
    if (header != null && (named || (column == null && isTable(input, header)))) {
      return fromTable(new TableReader(input, header), names);
    }
    if (named) {
      throw new IllegalArgumentException(input.name() + " has no column named " + column);
    }
    return new BareLines(input, start, column, console);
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

  private static MoveLines fromTable(TableReader table, String names) {
    return () -> {
      if (!table.next()) {
        return null;
      }
      if (table.endsBefore(names)) {
        throw table.error("the row ends before the column of moves");
      }
      return new Line(table.line(), Csv.unguard(table.text(names)));
    };
  }

  private static MoveLines fromJson(TextInput input, String names) throws IOException {
    JsonInput json = new JsonInput(input);
    List<String> keys = List.of(names.split("\\|", -1));
    // One array a line is a list of moves, but one array in all is a list of positions.
    boolean arrayLines =
        input.peek(2).stream().filter(line -> line.text().matches("\\s*\\[.*]\\s*")).count() == 2;
    return () -> {
      JsonNode record = arrayLines ? json.nextValue() : json.nextRecord();
      if (record == null) {
        return null;
      }
      JsonNode moves = record.isObject() ? null : record;
      for (int i = 0; moves == null && i < keys.size(); i++) {
        moves = JsonInput.member(record, keys.get(i));
      }
      if (moves == null) {
        throw input.error(
            json.line(),
            "the object has no \"" + keys.get(0) + "\"; name the key of the moves with --column");
      }
      StringJoiner text = new StringJoiner(" ");
      for (JsonNode move : moves.isArray() ? moves : List.of(moves)) {
        if (!move.isTextual() && !move.isIntegralNumber()) {
          throw input.error(json.line(), "the moves must be a string, or an array of names");
        }
        text.add(move.asText().strip());
      }
      return new Line(json.line(), text.toString());
    };
  }
}
