package dev.manyplay.anyjava;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.TestDevices;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Games in everyday Java, and one on a chess library, through the command line. */
class AnyJavaCommandsTest {
  private static final Path GAMES = Path.of("src/test/resources/anyjava");
  private static final String KIWIPETE =
      "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

  @Test
  void everydayGamesRunUnchanged() {
    Path go = GAMES.resolve("Go9.java");
    assertThat(Cli.run("perft", go, "--depth", 2).expect(0).out()).contains("6,643");
    Cli tactics =
        Cli.run(
                "rollout",
                GAMES.resolve("Tactics.java"),
                "-P",
                "file=" + GAMES.resolve("map.txt"),
                "--rollouts",
                20,
                "-d",
                "jvm",
                "--json")
            .expect(0);
    assertThat(tactics.err().lines()).singleElement().asString().contains("runs on JVM threads");
    assertThat(tactics.json().at("/failures/0/kind").asText()).isEqualTo("jvm-only");
  }

  @Test
  void withLoopsListsAndBoundsTheyCompileAndPlayAsTheOriginals() {
    String map = "file=" + GAMES.resolve("map.txt");
    for (Cli check :
        List.of(
            Cli.run(
                "check",
                GAMES.resolve("BoundedGo.java"),
                "--against",
                GAMES.resolve("Go9.java"),
                "--rollouts",
                1,
                "-d",
                "jvm"),
            Cli.run(
                "check",
                GAMES.resolve("BoundedTactics.java"),
                "--against",
                GAMES.resolve("Tactics.java"),
                "-P",
                map,
                "--rollouts",
                2,
                "-d",
                "jvm"))) {
      assertThat(check.expect(0).out()).contains("playouts agree with").doesNotContain("JVM only");
    }
  }

  @Test
  @Tag(TestDevices.TAG)
  void allDevicesLeaveItToTheJvmAndANamedOneRefuses() {
    String device = TestDevices.require(1).get(0).facts().id();
    Path go = GAMES.resolve("Go9.java");
    JsonNode shares =
        Cli.run("rollout", go, "--rollouts", 2, "-d", "all", "--json")
            .expect(0)
            .json()
            .get("devices");
    assertThat(shares.get(shares.size() - 1).toString()).contains("\"jvm\"", "\"rollouts\":2");
    assertThat(Cli.run("rollout", go, "-d", device).expect(2).err()).contains("devices cannot run");
  }

  @Test
  void aChessLibraryCountsSearchesAndPlays() throws Exception {
    assertThat(chess("perft", KIWIPETE, 200, "--depth", 2).out()).contains("2,039");
    String mateInTwo = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
    assertThat(chess("search", mateInTwo, 3, "--rollouts", 3000, "-d", "jvm").out())
        .contains("Best move: a1a6");
    assertThat(
            chess(
                    "match",
                    mateInTwo,
                    3,
                    "--challenger",
                    "uct:rollouts=1000",
                    "--champion",
                    "random",
                    "--games",
                    2,
                    "--random-moves",
                    0,
                    "-d",
                    "jvm")
                .out())
        .contains("1 wins, 1 draws, 0 losses");
  }

  private static Cli chess(String command, String fen, int plies, Object... options)
      throws Exception {
    URL library =
        AnyJavaCommandsTest.class.getResource("/io/github/wolfraam/chessgame/ChessGame.class");
    assumeTrue(library != null, "the chess library is not on the class path");
    Path jar = Path.of(((JarURLConnection) library.openConnection()).getJarFileURL().toURI());
    Stream<Object> game =
        Stream.of(
            command,
            GAMES.resolve("Chess.java"),
            "-cp",
            jar,
            "-P",
            "fen=" + fen,
            "-P",
            "plies=" + plies);
    return Cli.run(Stream.concat(game, Stream.of(options)).toArray()).expect(0);
  }
}
