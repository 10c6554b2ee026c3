package dev.manyplay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Reference;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PositionFilesTest {
  @TempDir Path folder;

  private static Cli show(String game, String file, String... options) {
    Stream<String> args = Stream.of("show", game, "--positions", "-", "--json");
    return Cli.runWithInput(file, Stream.concat(args, Stream.of(options)).toArray());
  }

  private static List<String> boards(Cli run) {
    return run.expect(0).json().findValuesAsText("board");
  }

  private static List<String> boardsAfter(String game, String... moves) {
    return Stream.of(moves)
        .flatMap(line -> boards(Cli.run("show", game, "--moves", line, "--json")).stream())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "4453\n7\n112\n",
        "\uFEFF# openings\r\n\r\n4453  # centre\r\n7\r\n\t112 \r\n",
        "4 4 5 3\n7\n1 1 2",
        "4453\u00A0#\u00A0centre\n7\n112",
        "4,4,5,3\n7,,,\n1,1,2,",
        "4;4;5;3\n7\n1;1;2",
        "44 53\n7\n11 2",
        "\"4453\"\n\"7\"\n\"1,1,2\"",
        "My openings\n-----------\n4453\n7\n112",
        "3 openings from the club\n4453\n7\n112",
        "Positions, 2024\n4453\n7\n112",
        "MOVES\n4 4 5 3\n7\n1 1 2",
        "moves\n4,4,5,3\n7\n1,1,2",
        "4453 1\n7 2\n112 3\n",
        "4453 -1\n7 0\n112 12\n",
        "4453 -1\n7\n112 3\n",
        "4453 centre play\n7 edge\n112\n",
        "4453,1\n7,2\n112,3\n",
        "1;4453\n2;7\n3;112\n",
        "centre,4453\nedge,7\ncorner,112\n",
        "line,score\n4453,1\n7,2\n112,3\n",
        "moves score\n4453 1\n7 2\n112 3\n",
        "Club games\n\nID;Score;Moves\n1;0,5;4 4 5 3\n2;1;7\n3;0;'112\n",
        "position,moves,note\n1,\"4,4,5,3\",\"two\nlines\"\n2,7.0,\n3,112,\n",
        "{\"moves\": \"4453\"}\n{\"id\": 2, \"Moves\": 7}\n{\"moves\": [1, \"1\", 2]}",
        "[4, 4, 5, 3]\n[7]\n[1, 1, 2]",
        "[\n  \"4453\",\n  {\"moves\": \"7\"},\n  [1, 1, 2]\n]",
        "name,moves\n#1 main line,4453\n# a comment\n\"#2, edge\",7\n,112\n# a, b, c",
        "name\tmoves\n#1\t4453\n\"#2\ntwo lines\"\t7\n#3\t112\t\t",
        "id;name;moves\n;#1;4453\n;//2;7\n3;;112",
        "name,line\ncentre,4453\n#2,7\ncorner,112",
        "name moves\n#1 4453\n# first\n#2 7\n#3 112",
        "level,moves\naverage,4453\nTotal chaos,7\nhard,112",
        "```\n4453\n7\n112\n```"
      })
  void everyFormGivesTheSamePositions(String file) {
    assertThat(boards(show("connect4", file)))
        .isEqualTo(boardsAfter("connect4", "4453", "7", "112"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "F5D6C3D3\nD3 C3",
        "f5d6 c3d3\nd3 c3",
        "Game records\nf5 d6 c3 d3 +4\nd3 c3 -2",
        "f5d6c3d3 33-31\nd3c3 0",
        "f5 d6 c3 d3,0.5\nd3 c3,1",
        "7\tf5 d6 c3 d3\tAnn\n8\td3 c3\tBo"
      })
  void namesOfSeveralLettersWorkToo(String file) {
    assertThat(boards(show("othello", file))).isEqualTo(boardsAfter("othello", "f5d6c3d3", "d3c3"));
  }

  @Test
  void readsUtf16() throws IOException {
    Path file = folder.resolve("saved by Excel.txt");
    Files.writeString(file, "moves\tnote\r\n4453\té\r\n", StandardCharsets.UTF_16);
    assertThat(boards(Cli.run("show", "connect4", "--positions", file, "--json")))
        .isEqualTo(boardsAfter("connect4", "4453"));
  }

  @Test
  void saysWhatItGuessedAndTakesAColumnInstead() {
    assertThat(show("connect4", "Openings of May\n4453 1").err())
        .contains("line 1 is taken for a title", "column 1 alone");
    assertThat(boards(show("connect4", "4453 1", "--column", "all")))
        .isEqualTo(boardsAfter("connect4", "44531"));
    assertThat(boards(show("connect4", "4453,11", "--column", "2")))
        .isEqualTo(boardsAfter("connect4", "11"));
    assertThat(boards(show("connect4", "moves,reply\n4453,11", "--column", "Reply")))
        .isEqualTo(boardsAfter("connect4", "11"));
  }

  @Test
  void theStartHasAName() {
    assertThat(boards(show("connect4", "start\n-\n4")))
        .isEqualTo(boardsAfter("connect4", "", "", "4"));
  }

  @Test
  void aSeedChoosesWhatMovesRollInside() {
    String game = Coin.class.getName();
    String[] lines = {"seed=1 toss", "seed=-2 toss", "toss"};
    assertThat(boards(show(game, String.join(" # a comment\n", lines))))
        .isEqualTo(boardsAfter(game, "seed=1 toss", "seed=-2 toss", "seed=0 toss"))
        .doesNotHaveDuplicates();
  }

  @Test
  void itsOwnOutputReadsBack() {
    String file = "5554224333234511764415115\n4453";
    for (String format : List.of("--csv", "--json")) {
      String output = Cli.runWithInput(file, "show", "connect4", "--positions", "-", format).out();
      assertThat(boards(show("connect4", output))).isEqualTo(boards(show("connect4", file)));
    }
  }

  @Test
  void anIllegalMoveGivesFileLineMoveAndTheLegalMoves() throws IOException {
    Path file = Files.writeString(folder.resolve("bad.txt"), "# title\n44\n\n1111111\n");
    Cli run = Cli.run("show", "connect4", "--positions", file, "--json").expect(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err().strip())
        .isEqualTo(
            "error: %s, line 4: move 7, \"1\", is not legal; the legal moves are 2, 3, 4, 5, 6, 7",
            file);
  }

  @Test
  void aWrongMoveIsNeverTakenForATitleOrAColumn() {
    assertThat(show("connect4", "8453\n44").expect(2).err()).contains("line 1", "\"8\"");
    assertThat(show("connect4", "44x3\n44").expect(2).err()).contains("line 1", "\"x\"");
    assertThat(show("connect4", "4 4 9\n4 4 1").expect(2).err()).contains("line 1", "\"9\"");
    assertThat(show("connect4", "4453 1\n4493 2").expect(2).err()).contains("line 2", "\"9\"");
    assertThat(show("othello", "f5d6 a1a2\nf5d6 c3d3").expect(2).err()).contains("line 1");
    assertThat(show("othello", "f5d6,a1a2\nf5d6,c3d3").expect(2).err()).contains("line 1");
    assertThat(show("othello", "z9\nf5").expect(2).err()).contains("line 1", "\"z9\"");
    assertThat(show("pig", "rol 4 hold\nroll 3").expect(2).err()).contains("line 1");
    assertThat(show("pig", "roll 4 hodl\nroll 3").expect(2).err()).contains("line 1");
    assertThat(show("pig", "roll 4 roll 9\nroll 3 roll 2").expect(2).err()).contains("line 1");
  }

  @Test
  void refusesWhatItCannotRecover() {
    assertThat(show("connect4", "id,moves\n1,5.55422E+24").expect(2).err()).contains("as text");
    assertThat(show("connect4", "# nothing\n").expect(2).err()).contains("no positions");
    assertThat(show("connect4", "{\"line\": \"44\"}").expect(2).err()).contains("--column");
    assertThat(show("connect4", "44", "--column", "x").expect(2).err()).contains("no column");
  }

  @Test
  void readsTheReferenceSetsAsTheyAre() throws IOException {
    Path solved = Reference.file("connect4/Test_L3_R1");
    assertThat(
            Cli.run("show", "connect4", "--positions", solved, "--json")
                .json()
                .findValuesAsText("moves"))
        .isEqualTo(Files.readAllLines(solved).stream().map(line -> line.split(" ", 2)[0]).toList());
    Path worlds = Reference.file("othello/wthor_2024_worlds.csv");
    assertThat(
            Cli.run("show", "othello", "--positions", worlds, "--json")
                .json()
                .findValuesAsText("over"))
        .hasSize(219)
        .containsOnly("true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,moves,score\na,44,1\nTotal,,1",
        "name,moves\na,44\nTOTAL:,44\nb,1",
        "name;moves\na;44\nAverage;44",
        "name,moves,score\na,44,1\n,,1",
        "moves,score\n44,1\n,1",
        "name,line\na,44\nSum,44",
        "1,44\n2,11\nTotal (2 rows),55",
        "Games\nname,moves,score\n,,points\na,44,1",
        "Games\nname,moves,score\n,-,-\na,44,1",
        "Games\nmoves,score\n-,%\n44,1",
        "Games\nname,moves\nunits,\na,44",
        "name,moves\na,44\n# a comment,",
        "moves\n44\n#N/A"
      })
  void totalsUnitsAndErrorCellsAreNeverPositions(String file) {
    assertThat(show("connect4", file).expect(2).err()).contains("line 3:");
  }

  @Test
  void anOrdinaryRowWithoutMovesIsTheStart() {
    for (String file :
        List.of("name,moves\nempty,\na,4", "moves,nodes\n,7\n4,7", "name,moves\nempty,-\na,4")) {
      assertThat(boards(show("connect4", file))).isEqualTo(boardsAfter("connect4", "", "4"));
    }
  }

  @Test
  void movesWithAwkwardNamesReadBackFromAllThatIsWritten() throws IOException {
    String game = AwkwardNames.class.getName();
    Path records = folder.resolve("games.txt");
    Object[] match =
        "match %s --a random --b random -n 100 -d jvm --records".formatted(game).split(" ", -1);
    Cli.run(Stream.concat(Stream.of(match), Stream.of(records)).toArray()).expect(0);
    List<String> lines = Files.readAllLines(records);
    List<String> moves = lines.stream().map(line -> line.split(" {2}# game", 2)[0]).toList();
    for (String name : AwkwardNames.NAMES) {
      int first =
          IntStream.range(0, 100).filter(i -> moves.get(i).startsWith(name)).min().orElseThrow();
      String file = String.join("\n", lines.subList(first, 100));
      List<String> expected = moves.subList(first, 100);
      assertThat(show(game, file).expect(0).json().findValuesAsText("moves")).isEqualTo(expected);
      String csv = Cli.runWithInput(file, "show", game, "--positions", "-", "--csv").out();
      assertThat(show(game, csv).expect(0).json().findValuesAsText("moves")).isEqualTo(expected);
    }
  }

  @Test
  void aMoveNamedLikeACommentIsAMoveInPlainText() {
    String game = AwkwardNames.class.getName();
    assertThat(boards(show(game, "# games\n#2 //3 # why\n=1+1 #2 // not")))
        .isEqualTo(boardsAfter(game, "#2 //3", "=1+1 #2"));
    assertThat(show(game, "=1+1 #9").expect(2).err()).contains("\"#9\"");
  }
}
