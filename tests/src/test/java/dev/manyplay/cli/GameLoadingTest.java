package dev.manyplay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GameLoadingTest {
  private static final String RACE =
      """
      package my.games;
      import dev.manyplay.*;
      @Rules(players = 2, maxMoves = 2, maxPlies = 20)
      public class Race implements Game {
        int left;
        int mover;
        public Race() { this(4); }
        public Race(int length) { left = length; }
        public int player() { return mover; }
        public void moves(Moves out) { out.add(1); out.add(Track.STRIDE); }
        public void play(int move) { left -= move; mover ^= 1; }
        public boolean isOver() { return left <= 0; }
        public float score(int player) { return player == mover ? 0 : 1; }
      }
      """;

  @TempDir Path folder;

  private Path write(String source) throws IOException {
    Path sources = Files.createDirectories(folder.resolve("source files/my/games"));
    Files.writeString(
        sources.resolve("Track.java"),
        "package my.games; class Track { static final int STRIDE = 2; }");
    Files.writeString(sources.resolve("../../module-info.java"), "module my { requires other; }");
    return Files.writeString(sources.resolve("Race.java"), source);
  }

  private static JsonNode rollout(Object game, Object option, Object value) {
    return Cli.run("rollout", game, option, value, "-d", "jvm", "--json").expect(0).json();
  }

  @Test
  void aSourceFileAndItsCompiledClassGiveTheSameResult() throws IOException {
    Path source = write("\uFEFF" + RACE);
    JsonNode fromSource = rollout(source, "--seed", 0);
    Files.writeString(source, RACE);
    String classes = folder.resolve("class files").toString();
    String track = source.resolveSibling("Track.java").toString();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", classes, source.toString(), track))
        .isZero();
    assertThat(rollout("my.games.Race", "--classpath", classes).get("checksum"))
        .isEqualTo(fromSource.get("checksum"));
    assertThat(Cli.run("show", "Race", "--classpath", classes).expect(2).err())
        .contains("with the package");
  }

  @Test
  void parametersChooseTheConstructor() throws IOException {
    Path source = write(RACE);
    assertThat(rollout(source, "--param", "length=1").at("/positions/0/wins/0").asInt())
        .isEqualTo(10_000);
    assertThat(Cli.run("show", source, "-P", "size=1").expect(2).err())
        .contains("Race takes --param length=INT, or no --param; it was given size");
    assertThat(Cli.run("show", "HEX", "-P", "size=3", "--json").json().at("/positions/0/legal"))
        .hasSize(9);
    assertThat(Cli.run("show", "hex", "-P", "size=big").expect(2).err()).contains("takes INT");
    assertThat(Cli.run("show", "hex", "-P", "size=99").expect(2).err()).contains("99");
  }

  @Test
  void theKernelQuotesTheUsersLines() throws IOException {
    assertThat(Cli.run("rollout", write(RACE), "--print-kernel").expect(0).out())
        .containsPattern("// Race.java:11 .*left -= move;");
  }

  @Test
  void aCompileErrorGivesItsLine() throws IOException {
    Path source = write(RACE.replace("left -= move", "lift -= move"));
    assertThat(Cli.run("show", source).expect(2).err()).contains("Race.java:11", "lift");
  }

  @Test
  void javaThatDevicesCannotRunIsNamed() throws IOException {
    Path source = write(RACE.replace("left -= move", "left -= 1 + (int) Math.random()"));
    assertThat(Cli.run("rollout", source, "-d", "jvm").expect(0).err())
        .contains("JVM threads", "Math.random", "Race.java:11");
  }

  @Test
  void rulesThatThrowGiveTheRolloutAndTheLineAndCanBeReplayed() throws IOException {
    Path source = write(RACE.replace("left -= move;", "left -= move; mover += 0 / (left + 1);"));
    String message = Cli.run("rollout", source, "-d", "jvm", "--seed", 5).expect(3).err();
    assertThat(message)
        .contains("position 0, seed 5, rollout", "/ by zero", "my.games.Race.play(Race.java:11)")
        .doesNotContain("dev.manyplay");
    String number = message.replaceAll("(?s).*rollout (\\d+).*", "$1");
    Cli replay =
        Cli.run("rollout", source, "-d", "jvm", "--seed", 5, "-n", 1, "--first-rollout", number);
    assertThat(replay.err()).isEqualTo(message);
  }

  @Test
  void rulesThatThrowInASearchOrAMatchSayWhere() throws IOException {
    Path source = write(RACE.replace("left -= move;", "left -= move; mover += 0 / (left + 1);"));
    assertThat(Cli.run("search", source, "-d", "jvm", "-n", 1000, "--seed", 5).expect(3).err())
        .contains("the rules failed in ", "search with seed 5");
    assertThat(
            Cli.run("match", source, "-d", "jvm", "--a", "random", "--b", "random").expect(3).err())
        .contains("the rules failed in game ");
  }

  @Test
  void saysWhatIsNotAGame() {
    assertThat(Cli.run("show", "chess").expect(2).err()).contains("connect4, hearts");
    assertThat(Cli.run("show", "No.java").expect(2).err()).contains("No.java: no such file");
    assertThat(Cli.run("show", "java.lang.String").expect(2).err()).contains("does not implement");
  }
}
