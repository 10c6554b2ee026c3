package dev.manyplay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Reference;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GameFilesTest {
  private static final String AFTER_F5 =
      "---------------------------OX------XXX-------------------------- O";

  private static Cli show(String game, String file) {
    return Cli.runWithInput(file, "show", game, "--positions", "-", "--json");
  }

  private static void assertReads(String game, String file, String... lines) {
    JsonNode read = show(game, file).expect(0).json();
    JsonNode played = show(game, String.join("\n", lines)).expect(0).json();
    for (String key : List.of("board", "player", "legal")) {
      assertThat(read.findValues(key)).hasSize(lines.length).isEqualTo(played.findValues(key));
    }
  }

  @Test
  void readsBoards() {
    assertReads("othello", "% notes\n" + AFTER_F5 + "; D6:+0; F6:-2;\nf5f6\n", "f5", "f5f6");
    assertReads("othello", "Club puzzles\n" + AFTER_F5 + " d6 # main line", "f5d6");
    String csv = Cli.run("show", "othello", "--moves=" + AFTER_F5 + ";", "--csv").expect(0).out();
    assertReads("othello", csv, "f5");
  }

  @Test
  void readsPgn() {
    assertReads(
        "othello",
        """
        [Event "Club night"]
        [Result "0-0"]

        1. F5 D6!? {or (
        # f6} 2.C3 (2. c5 (2. c4) f4) 2... D3 $1 ; c4
        33-31
        [Event "No moves"]
        [Event "A puzzle"]
        [FEN "%s"]
        1. f6
        """
            .formatted(AFTER_F5),
        "f5d6c3d3",
        "start",
        "f5f6");
  }

  @Test
  void readsGgf() {
    String game =
        "(;GM[Othello]TY[8]BO[8 -------- -------- -------- ---O*--- ---*O--- -------- --------"
            + " -------- *]B[f5//0.01]W[D6/-1.5/2]B[c3];)";
    String fromBoard = "(;GM[Othello]BO[8 " + AFTER_F5.replace('X', '*') + "]W[f6];)";
    assertReads("othello", "2 " + game + fromBoard, "f5d6c3", "f5f6");
  }

  @Test
  void readsTheMainLineOfSgf() {
    assertReads(
        "hex",
        "(;FF[4]GM[11]SZ[11]C[a \\] (\n# b]\n;B[a2](;W[eg];B[k11];W[resign])(;W[a1]))\n(;B[b1])",
        "a2 e7 k11",
        "b1");
    assertReads(
        "hex-swap",
        "(;B[a2];W[swap-pieces];B[c5])(;B[a2];W[swap-sides];W[e3])",
        "a2 swap c5",
        "a2 swap c5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hex     | (;GM[11]SZ[13];B[a2])      | give -P size=13
          hex     | (;GM[11];B[a2];W[swap])    | use the game hex-swap
          hex     | (;GM[11];B[a2];B[a3])      | B[a3]: it is the other's turn
          hex     | (;GM[11]AB[a2])            | set up
          hex     | (;GM[1];B[aa])             | SGF is read for Hex
          hex     | (;GM[11];B[a2];W[a         | ends in the middle
          hex     | (;GM[11];B[a2];W[a2])      | move 2, "a2", is not legal
          othello | (;GM[11];B[f5])            | a game of Hex
          othello | (;GM[Othello]TY[8a]B[f5];) | only usual Othello
          othello | (;GM[Othello]B[f5]B[d6];)  | "pass", is not legal
          othello | [FEN "8/8 b"]              | 64 squares
          othello | ---------------------------OX------XXX------------------------- O; | 64 squares
          """)
  void namesTheLineAndTheCause(String game, String file, String cause) {
    assertThat(show(game, file).expect(2).err()).contains("line 1", cause);
  }

  @Test
  void publishedEndgamesHaveTheirListedMoves() throws IOException {
    String file = Files.readString(Reference.file("othello/fforum-1-19.obf"));
    List<String> lines = file.lines().filter(line -> !line.isBlank()).toList();
    List<JsonNode> legal = show("othello", file).expect(0).json().findValues("legal");
    assertThat(legal).hasSize(19);
    for (int i = 0; i < legal.size(); i++) {
      assertThat(legal.get(i))
          .map(JsonNode::asText)
          .containsExactlyInAnyOrderElementsOf(
              Pattern.compile("([A-H][1-8]):")
                  .matcher(lines.get(i))
                  .results()
                  .map(move -> move.group(1).toLowerCase(Locale.ROOT))
                  .toList());
    }
  }

  @Test
  void championshipGamesInPgnEndWithTheirDiscs() throws IOException {
    List<String[]> games =
        Files.readAllLines(Reference.file("othello/wthor_2024_worlds.csv")).stream()
            .skip(1)
            .map(line -> line.split(",", -1))
            .toList();
    StringBuilder pgn = new StringBuilder();
    for (String[] game : games) {
      pgn.append("[Event \"Worlds\"]\n").append(game[1].replaceAll("(..)(..)", "1. $1 $2\n"));
      pgn.append(" %s-%s\n".formatted(game[2], game[3]));
    }
    assertThat(show("othello", pgn.toString()).expect(0).json().findValuesAsText("board"))
        .map(board -> board.replaceAll("[^X]", "").length())
        .isEqualTo(games.stream().map(game -> Integer.parseInt(game[4])).toList());
  }
}
