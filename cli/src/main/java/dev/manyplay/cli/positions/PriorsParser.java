package dev.manyplay.cli.positions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Game;
import dev.manyplay.GameInfo;
import dev.manyplay.cli.io.Cells;
import dev.manyplay.cli.io.JsonInput;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Reads one position's priors: a row for each player, as numbers in order or by name. */
final class PriorsParser {
  private final int players;
  private final List<String> names;
  private final List<String> keys;

  /** The length of every row, which the names or else the first row settle. */
  private int width;

  PriorsParser(Game start) {
    players = start.players();
    names = GameInfo.of(start).priorNames();
    keys = names.stream().map(Cells::key).toList();
    width = names.size();
  }

  /** Returns whether a value holds rows, rather than being one. */
  static boolean isByPlayer(JsonNode value) {
    return value.valueStream().anyMatch(JsonNode::isContainerNode);
  }

  /** Returns the priors as {@code [player][index]}. A single row serves every player. */
  float[][] read(JsonNode value, String place) {
    JsonNode set = value;
    for (String wrapper : List.of("priors", "players")) {
      JsonNode inner = JsonInput.member(set, wrapper);
      set = inner == null ? set : inner;
    }
    float[][] rows = new float[players][];
    if (!isByPlayer(set)) {
      Arrays.fill(rows, row(set, place));
    } else if (set.size() != players) {
      throw new IllegalArgumentException(
          "%s: the game has %d players, but there are priors for %d"
              .formatted(place, players, set.size()));
    } else {
      for (int player = 0; player < players; player++) {
        JsonNode row = set.isArray() ? set.path(player) : set.path(Integer.toString(player));
        rows[player] = row(row, place + ", player " + player);
      }
    }
    return rows;
  }

  private float[] row(JsonNode row, String place) {
    if (row.isObject()) {
      return namedRow(row, place);
    }
    if (!row.isArray() || row.isEmpty()) {
      throw new IllegalArgumentException(place + ": expected priors such as [0.5, 1]");
    }
    width = width == 0 ? row.size() : width;
    if (row.size() != width) {
      throw new IllegalArgumentException(
          "%s: %d priors where %d are needed %s"
              .formatted(place, row.size(), width, names.isEmpty() ? "as before" : names));
    }
    float[] priors = new float[width];
    for (int i = 0; i < width; i++) {
      priors[i] = number(row.path(i), place);
    }
    return priors;
  }

  private float[] namedRow(JsonNode row, String place) {
    if (names.isEmpty()) {
      throw new IllegalArgumentException(
          place + ": the game has no PRIORS list of names, so give numbers, such as [0.5, 1]");
    }
    float[] priors = new float[width];
    boolean[] given = new boolean[width];
    for (Map.Entry<String, JsonNode> member : row.properties()) {
      int index = keys.indexOf(Cells.key(member.getKey()));
      if (index >= 0 && !given[index]) {
        given[index] = true;
        priors[index] = number(member.getValue(), place + ", " + member.getKey());
      } else if (index >= 0 || !Cells.key(member.getKey()).matches("name|comment|version")) {
        throw new IllegalArgumentException(
            "%s: the prior \"%s\" is %s; the priors are %s"
                .formatted(
                    place,
                    member.getKey(),
                    index < 0 ? "unknown" : "given twice",
                    String.join(", ", names)));
      }
    }
    return priors;
  }

  private static float number(JsonNode value, String place) {
    String digits = value.asText().strip();
    if (digits.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")) {
      float number = Float.parseFloat(digits);
      if (Float.isFinite(number)) {
        return number;
      }
    }
    throw new IllegalArgumentException(place + ": " + value + " is not a finite number");
  }
}
