package dev.manyplay.cli.positions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.cli.io.JsonInput;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Positions as JSON Lines, as a JSON array, or under "positions" as the commands print them. */
final class JsonMoveLines implements MoveLines {
  private final TextInput input;
  private final JsonInput json;
  private final List<String> keys;

  /** One array a line is a list of moves, but one array in all is a list of positions. */
  private final boolean arrayLines;

  private Iterator<JsonNode> listed = Collections.emptyIterator();

  JsonMoveLines(TextInput input, String names) throws IOException {
    this.input = input;
    keys = List.of(names.split("\\|", -1));
    List<Line> first = input.peek(2);
    arrayLines =
        first.size() == 2
            ? first.stream().allMatch(line -> line.text().matches("\\s*\\[.*]\\s*"))
            : first.get(0).text().matches("\\s*\\[\\s*\\d{1,2}\\s*(,\\s*\\d{1,2}\\s*)*+]\\s*");
    json = new JsonInput(input);
  }

  @Override
  public @Nullable Line next() throws IOException {
    while (!listed.hasNext()) {
      JsonNode value = arrayLines ? json.nextValue() : json.nextRecord();
      if (value == null) {
        return null;
      }
      JsonNode list = value.path("positions");
      listed = list.isArray() ? list.elements() : List.of(value).iterator();
    }
    return new Line(json.line(), textOf(movesOf(listed.next())));
  }

  private JsonNode movesOf(JsonNode position) {
    if (!position.isObject()) {
      return position;
    }
    for (String key : keys) {
      JsonNode moves = JsonInput.member(position, key);
      if (moves != null) {
        return moves;
      }
    }
    throw input.error(
        json.line(),
        "the object has no \"" + keys.get(0) + "\"; name the key of the moves with --column");
  }

  private String textOf(JsonNode moves) {
    StringJoiner text = new StringJoiner(" ");
    for (JsonNode move : moves.isArray() ? moves : List.of(moves)) {
      if (!move.isTextual() && !move.isIntegralNumber()) {
        throw input.error(json.line(), "the moves must be a string, or an array of names");
      }
      text.add(move.asText().strip());
    }
    return text.toString();
  }
}
