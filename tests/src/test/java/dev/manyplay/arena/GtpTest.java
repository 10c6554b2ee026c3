package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.MatchDetails;
import dev.manyplay.Notation;
import dev.manyplay.games.Othello;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(180)
class GtpTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());

  /** After these, black must pass. */
  private static final String BEFORE_A_PASS = "d3 c3 b3 b2 f5 a3 a1 c1";

  @TempDir Path folder;

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  private static List<String> answers(String game, String commands) {
    String out =
        Cli.runWithInput(commands, (Object[]) ("gtp -n 50 -d jvm " + game).split(" ", -1))
            .expect(0)
            .out();
    assertThat(out).endsWith("\n\n");
    return Stream.of(out.split("\n\n", 0)).map(String::strip).toList();
  }

  @Test
  void answersAsTheProtocolSays() {
    String commands =
        """
        1 protocol_version\r
        # a comment, and an empty line

        known_command\tgenmove # yes
        2 fly
        boardsize 19
        boardsize 8
        komi 6.5
        play B a1
        play white d3
        play red d3
        play BLACK D3
        undo
        undo
        final_score
        3
        quit
        name
        """;
    assertThat(answers("othello", commands))
        .containsExactly(
            "=1 2",
            "= true",
            "?2 unknown command",
            "? unacceptable size",
            "=",
            "=",
            "? illegal move",
            "? illegal move: black is to move",
            "? syntax error",
            "=",
            "=",
            "? cannot undo",
            "? cannot score",
            "?3 syntax error",
            "=");
  }

  @Test
  void takesAForcedPassSaidOrUnsaid() {
    assertThat(Notation.legalMoves(Notation.play(new Othello(), BEFORE_A_PASS)))
        .containsExactly("pass");
    StringBuilder commands = new StringBuilder();
    String[] moves = BEFORE_A_PASS.split(" ", -1);
    for (int ply = 0; ply < moves.length; ply++) {
      commands.append(ply % 2 == 0 ? "play b " : "play w ").append(moves[ply]).append('\n');
    }
    commands.append("genmove w\nundo\ngenmove b\nundo\nplay b pass\ngenmove w\n");
    List<String> answers = answers("othello", commands.toString());
    assertThat(answers).hasSize(14).allMatch(answer -> answer.startsWith("="));
    assertThat(answers.get(10)).isEqualTo("= pass");
    assertThat(Notation.legalMoves(Notation.play(new Othello(), BEFORE_A_PASS + " pass")))
        .contains(answers.get(8).substring(2), answers.get(13).substring(2));
  }

  @Test
  void playsHexToItsEnd() {
    List<String> answers =
        answers(
            "hex --param size=2",
            "boardsize 2 2\nplay b b1\nplay w a2\ngenmove b\nfinal_score\nshowboard");
    assertThat(answers.subList(0, 5)).containsExactly("=", "=", "=", "= b2", "= B+");
    assertThat(answers.get(5)).contains("X");
  }

  @Test
  void playsAMatchAgainstItsOwnCommand() throws IOException {
    String command =
        Stream.concat(
                FakeEngine.command("", folder).stream().limit(5).map(word -> '"' + word + '"'),
                Stream.of("dev.manyplay.cli.Main gtp othello -n 200 -d jvm"))
            .collect(Collectors.joining(" "));
    JsonNode match = match("gtp:" + command, "random", "--games-in-flight", 1, "--games", 8);
    assertThat(match.get("wins").asInt()).isGreaterThan(5);
  }

  @Test
  void playsGrhinoThroughPasses() throws IOException {
    assumeTrue(Files.isExecutable(Path.of("/usr/games/gtp-rhino")), "GRhino is not installed");
    JsonNode match =
        match("uct:sims=20", "gtp:gtp-rhino -l 1 -b 0", "--random-moves", 4, "--games", 10);
    assertThat(match.get("losses").asInt()).isGreaterThan(6);
    assertThat(folder.resolve("games.txt")).content().contains(" pass ");
  }

  /** Plays a match, every game of which must reach its end. */
  private JsonNode match(String a, String b, Object... more) throws IOException {
    Path records = folder.resolve("games.txt");
    Stream<Object> usual =
        Stream.of(
            "match", "othello", "--a", a, "--b", b, "-d", "jvm", "--json", "--records", records);
    JsonNode match = Cli.run(Stream.concat(usual, Stream.of(more)).toArray()).expect(0).json();
    assertThat(match.get("forfeits")).isEmpty();
    assertThat(Files.readAllLines(records))
        .hasSize(match.get("games").asInt())
        .map(line -> Notation.play(new Othello(), line.substring(0, line.indexOf('#'))))
        .allMatch(Game::isOver);
    return match;
  }

  private Match against(String fault) {
    GtpEngine engine =
        GtpEngine.of(FakeEngine.command(fault, folder))
            .timeLimit(Duration.ofSeconds(fault.equals("hang") ? 2 : 60));
    return Match.of(new Othello(), Strategy.random(), engine).games(2).gamesInFlight(2);
  }

  private List<Long> started() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> Long.valueOf(file.getFileName().toString())).toList();
    }
  }

  /** A killed orphan stays listed, with no command, until the system collects it. */
  private List<ProcessHandle> running() throws IOException {
    return started().stream()
        .flatMap(number -> ProcessHandle.of(number).stream())
        .filter(process -> process.info().command().isPresent())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hang    | did not answer
          die     | exited with status 7 before it answered "genmove
          orphan  | its last words were "out of stones"
          illegal | played the illegal move "d4"
          play    | refused "play black
          flood   | characters and no answer
          """)
  void aFaultyEngineForfeitsAndLeavesNoProcess(String fault, String message) throws IOException {
    MatchDetails details = ENGINE.matchInDetail(against(fault).randomMoves(2).keepRecords());
    assertThat(details.result().standing().wins()).isEqualTo(2);
    assertThat(details.result().records()).hasSize(2);
    assertThat(details.forfeits()).hasSize(2).allMatch(forfeit -> forfeit.contains(message));
    assertThat(details.forfeits().get(1)).startsWith("game 1: gtp:");
    if (fault.equals("orphan")) {
      await().atMost(Duration.ofSeconds(10)).until(() -> running().isEmpty());
    }
    assertThat(running()).isEmpty();
  }

  @Test
  void anEngineIsStartedAgainAfterAForfeitButNotAfterResigning() throws IOException {
    MatchDetails resigned = ENGINE.matchInDetail(against("resign").gamesInFlight(1));
    assertThat(resigned.result().standing().wins()).isEqualTo(2);
    assertThat(resigned.forfeits()).isEmpty();
    assertThat(started()).hasSize(1);
    ENGINE.match(against("die").gamesInFlight(1));
    assertThat(started()).hasSize(3);
    assertThat(running()).isEmpty();
  }

  @Test
  void closingTheLibraryEndsAnEngineThatIsStillThinking() throws IOException {
    CompletableFuture<MatchResult> match;
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      match = CompletableFuture.supplyAsync(() -> engine.match(against("sleep")));
      await().atMost(Duration.ofMinutes(1)).until(() -> started().size() == 2);
    }
    assertThatThrownBy(match::join).isInstanceOf(RuntimeException.class);
    assertThat(running()).isEmpty();
  }

  @Test
  void anEngineForAnotherBoardIsAnError() throws IOException {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ENGINE.match(against("boardsize")))
        .withMessageContaining("refuses \"boardsize 8\"");
    assertThat(running()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gtp connect4 -n 9                                | has a move named "1"
          gtp hearts -n 9                                  | is for 4
          match pig --a random --b gtp:x                   | GTP needs
          match othello --a random --b gtp:                | needs a command
          match othello --a random --b gtp:"x              | quote
          match othello --a random --b gtp:x --moves d3    | from the start
          match othello --a random --b gtp:./no-such-thing | cannot be started
          """)
  void refusesBadInput(String line, String complaint) {
    assertThat(Cli.run((Object[]) (line + " -d jvm").split(" ", -1)).expect(2).err())
        .contains(complaint);
  }
}
