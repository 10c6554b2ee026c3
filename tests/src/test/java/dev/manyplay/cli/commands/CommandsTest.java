package dev.manyplay.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Notation;
import dev.manyplay.Report;
import dev.manyplay.Results;
import dev.manyplay.cli.commands.VerifyCommand.Verdict;
import dev.manyplay.cli.positions.ChunkSize;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.MultiDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
  @TempDir Path folder;

  private static Cli run(String line) {
    return Cli.run((Object[]) line.split(" "));
  }

  private static Results play(Batch batch) {
    try (Engine engine = Engine.open(Devices.jvm())) {
      return engine.rollouts(batch);
    }
  }

  @Test
  void rolloutPrintsTheLibrarysResult() {
    ConnectFour position = Notation.play(new ConnectFour(), "4453");
    Results expected = play(Batch.of(position).rolloutsEach(5000).seed(3).horizon(12));
    String line = "rollout connect4 --moves 4453 --rollouts 5k --seed 3 --horizon 12 --devices jvm";
    JsonNode json = run(line + " --json").expect(0).json();
    JsonNode totals = json.at("/positions/0");
    assertThat(json.get("checksum").asText()).isEqualTo("%016x", expected.checksum());
    assertThat(totals.at("/wins/1").asLong()).isEqualTo(expected.wins(0, 1));
    assertThat(totals.get("draws").longValue()).isEqualTo(expected.draws(0));
    assertThat(totals.get("unfinished").asLong()).isEqualTo(expected.unfinished(0)).isPositive();
    assertThat(totals.get("plies").asLong()).isEqualTo(expected.plies(0));
    assertThat(totals.at("/meanScore/0").asDouble()).isEqualTo(expected.meanScore(0, 0));
    assertThat(json.at("/devices/0/rollouts").asLong()).isEqualTo(5000);
    assertThat(json.get("failures")).isEmpty();
    assertThat(run(line).expect(0).out())
        .contains(position.toString(), "player 1 wins", "100.00%", json.get("checksum").asText());
  }

  @Test
  void aFileOfSeveralChunksEqualsOneBatch() throws IOException {
    int count = 2 * ChunkSize.sizeFor(new ConnectFour()) + 3;
    List<String> lines =
        IntStream.range(0, count).mapToObj(i -> "" + (1 + i % 7) + (1 + i % 5)).toList();
    Results expected =
        play(Batch.of(lines.stream().map(line -> Notation.play(new ConnectFour(), line)).toList()));
    Path positions = Files.write(folder.resolve("many.txt"), lines);
    JsonNode json =
        Cli.run("rollout", "connect4", "--positions", positions, "-n", 1, "-d", "jvm", "--json")
            .json();
    assertThat(json.get("checksum").asText()).isEqualTo("%016x", expected.checksum());
    assertThat(json.findValues("plies").stream().mapToLong(JsonNode::asLong).toArray())
        .isEqualTo(IntStream.range(0, count).mapToLong(expected::plies).toArray());
    assertThat(json.at("/devices/0/rollouts").asLong()).isEqualTo(count);
  }

  @Test
  void anErrorLateInAFileLeavesNoHalfResult() throws IOException {
    String input = "4\n".repeat(2 * ChunkSize.sizeFor(new ConnectFour()) + 5000) + "9\n";
    Path out = Files.writeString(folder.resolve("out.csv"), "old");
    Cli.runWithInput(input, "show", "connect4", "--positions", "-", "--out", out).expect(2);
    assertThat(out).hasContent("old");
    assertThat(Cli.runWithInput(input, "show", "connect4", "--positions", "-", "--json").out())
        .isEmpty();
    Cli.run("rollout", "connect4", "-m", "1212121", "-n", 3, "-d", "jvm", "--out", out).expect(0);
    assertThat(Files.readAllLines(out))
        .containsExactly(
            "index,moves,wins_0,wins_1,draws,unfinished,plies,meanScore_0,meanScore_1",
            "0,1212121,3,0,0,0,0,1.0,0.0");
  }

  @Test
  void printsTheKernelWithItsJavaLines() {
    assertThat(run("rollout connect4 --print-kernel").expect(0).out())
        .contains("kernel void", "ConnectFour.java");
  }

  @Test
  void showGivesTheEndOfAGame() {
    JsonNode end = run("show connect4 --moves 1212121 --json").json().at("/positions/0");
    assertThat(end.get("over").asBoolean()).isTrue();
    assertThat(end.get("legal")).isEmpty();
    assertThat(end.get("score")).hasToString("[1.0,0.0]");
  }

  @ParameterizedTest
  @CsvSource({
    "connect4 --depth 0, 1",
    "connect4 --depth 8, 5673234",
    "connect4 --depth 5 --moves 1212121, 0",
    "othello --depth 7 --divide, 55092"
  })
  void perftMatchesPublishedCounts(String arguments, long nodes) {
    assertThat(run("perft " + arguments + " --json").json().get("nodes").asLong()).isEqualTo(nodes);
  }

  @Test
  void devicesEndsWithTheJvm() {
    JsonNode devices = run("devices --json").expect(0).json().get("devices");
    assertThat(devices.get(devices.size() - 1).get("id").asText()).isEqualTo("jvm");
    assertThat(devices)
        .allMatch(one -> one.get("usable").asBoolean() == one.get("reason").asText().isEmpty());
  }

  @Test
  @MultiDevice
  void verifyRunsEachDeviceAloneAndAllTogether() {
    JsonNode json = run("verify connect4 --json").expect(0).json();
    int devices = json.get("devices").size();
    assertThat(devices).isGreaterThan(1);
    assertThat(json.get("identical").asBoolean()).isTrue();
    assertThat(json.get("runs")).hasSize(2 * (devices + 1));
    assertThat(json.findValuesAsText("checksum")).containsOnly(json.get("checksum").asText());
  }

  @Test
  void verifyDoesNotPassADeviceWhoseWorkOthersDid() {
    assertThat(Verdict.of(true, ReportOutput.NONE)).isEqualTo(Verdict.IDENTICAL);
    assertThat(Verdict.of(false, ReportOutput.NONE)).isEqualTo(Verdict.DIFFERENT);
    assertThat(Verdict.of(true, failed("wrong-answer"))).isEqualTo(Verdict.DIFFERENT);
    assertThat(Verdict.of(true, failed("lost"))).isEqualTo(Verdict.NOT_RUN);
  }

  private static Report failed(String kind) {
    return new Report(1, List.of(), List.of(new Report.Failure("opencl:0", kind, "")));
  }

  @Test
  @MultiDevice
  void benchReportsEachDeviceAndTheGainFromAll() {
    JsonNode json = run("bench --time 2ms --json").expect(0).json();
    assertThat(json.at("/summary/0/devices/0").asText()).isEqualTo("jvm");
    assertThat(json.get("summary")).allMatch(one -> one.get("roundTripSeconds").asDouble() > 0);
    assertThat(json.at("/batches/0/rollouts").asInt()).isEqualTo(64);
    assertThat(json.get("batches"))
        .anyMatch(batch -> batch.get("gain").asDouble() > 0)
        .allMatch(batch -> batch.get("gain").isNull() == (batch.get("devices").size() == 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rolout                                       | the commands are
          rollout                                      | GAME
          rollout connect4 --rolouts 5                 | --rollouts
          rollout connect4 --rollouts 0                | at least 1
          rollout connect4 --rollouts 9e18             | must be from 0 to
          rollout connect4 --horizon -1                | must not be negative
          rollout connect4 --devices opencl:99         | no device opencl:99
          rollout connect4 --backend cuda              | cuda
          rollout connect4 --sharding even             | round-robin
          rollout connect4 --json --csv                | not both
          rollout connect4 --moves 4 --positions x     | not both
          rollout connect4 --positions no.txt          | no.txt: no such file
          rollout connect4 --out no/such/x.csv         | there is no folder
          perft connect4 --depth -1                    | from 0 to
          perft dev.manyplay.cli.Coin --depth 1        | rolls inside
          """)
  void badUsageExitsWith2AndNoStackTrace(String line, String message) {
    Cli run = run(line).expect(2);
    assertThat(run.err()).startsWith("error: ").contains(message).doesNotContain("Exception");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void everyListedCommandHasHelp() {
    List<String> names =
        run("--help").expect(0).out().lines().filter(line -> line.startsWith("  ")).toList();
    assertThat(names).hasSizeGreaterThan(10);
    for (String line : names) {
      String name = line.strip().split(" ", 2)[0];
      assertThat(run("help " + name).expect(0).out()).startsWith("Usage: manyplay " + name);
    }
  }
}
