package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.testing.Reference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Replays games of Hex and YINSH that others recorded. */
class RecordedGamesTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static List<JsonNode> records(String name) throws IOException {
    return JSON.readerFor(JsonNode.class)
        .<JsonNode>readValues(Reference.file(name).toFile())
        .readAll();
  }

  @Test
  void hexFollowsOpenSpiel() throws IOException {
    List<JsonNode> records = records("hex/openspiel.jsonl");
    assertThat(records).hasSize(4);
    for (JsonNode record : records) {
      Hex hex = record.get("game").asText().contains("=5") ? new Hex(5) : new Hex();
      for (int ply = 0; ply < record.get("moves").size(); ply++) {
        assertThat(hex.isOver()).isFalse();
        JsonNode legal = record.get("legal").get(ply);
        if (!legal.isNull()) {
          assertThat(States.legalMoves(hex)).isEqualTo(JSON.treeToValue(legal, int[].class));
        }
        hex.play(record.get("moves").get(ply).asInt());
      }
      assertThat(hex.isOver()).isTrue();
      for (int player = 0; player < 2; player++) {
        assertThat(2 * hex.score(player) - 1)
            .isEqualTo(record.get("returns").get(player).floatValue());
      }
    }
  }

  @Test
  void yinshFollowsOnlineGames() throws IOException {
    List<JsonNode> records = records("yinsh/games.jsonl");
    assertThat(records).hasSize(6);
    for (JsonNode record : records) {
      Yinsh game = new Yinsh();
      for (int ply = 0; ply < record.get("actions").size(); ply++) {
        String action = record.get("actions").get(ply).asText();
        assertThat(game.player()).isEqualTo("WB".indexOf(action.charAt(0)));
        assertThat(States.legalMoves(game))
            .hasSize(record.get("derived_legal_counts").get(ply).asInt());
        game.play(Notation.parse(game, lowerEndFirst(action.substring(2))));
      }
      assertThat(game.isOver()).isEqualTo(record.get("end").asText().equals("three_rings"));
      if (game.isOver()) {
        assertThat(game.score("WB".indexOf(record.get("winner").asText()))).isEqualTo(1);
      }
      JsonNode board = record.get("derived_final");
      assertThat(pointsShowing(game, 'W')).isEqualTo(board.get("white_rings").asText());
      assertThat(pointsShowing(game, 'B')).isEqualTo(board.get("black_rings").asText());
      assertThat(pointsShowing(game, 'w')).isEqualTo(board.get("white_markers").asText());
      assertThat(pointsShowing(game, 'b')).isEqualTo(board.get("black_markers").asText());
    }
  }

  private static String lowerEndFirst(String move) {
    if (!move.startsWith("x")) {
      return move;
    }
    Comparator<String> order =
        Comparator.<String, Character>comparing(point -> point.charAt(0))
            .thenComparing(point -> Integer.parseInt(point.substring(1)));
    return "x"
        + String.join("-", Stream.of(move.substring(1).split("-", -1)).sorted(order).toList());
  }

  /** Reads the points off the picture, so that it is tested too. */
  private static String pointsShowing(Yinsh game, char symbol) {
    List<String> lines = game.toString().lines().toList();
    List<String> points = new ArrayList<>();
    for (int column = 0; column < 11; column++) {
      for (int row = 1; row <= 11; row++) {
        if (lines.get(11 - row).startsWith(Character.toString(symbol), 14 - row + 2 * column)) {
          points.add(Character.toString('A' + column) + row);
        }
      }
    }
    return String.join(" ", points);
  }
}
