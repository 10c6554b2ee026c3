package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchCommandsTest {
  private static final String MATCH = "match connect4 --a uct:sims=40 --b gumbel:sims=16 -d jvm";

  @TempDir Path folder;

  private static Cli run(String line, Object... more) {
    List<Object> args = new ArrayList<>(List.of(line.split(" ", -1)));
    args.addAll(List.of(more));
    return Cli.run(args.toArray());
  }

  @Test
  void eloPrintsTheRatingAndTheRatio() {
    JsonNode result =
        run("elo --counts 40,20,60 --model logistic --elo0 0 --elo1 5 --json").expect(0).json();
    assertThat(result.get("elo").asDouble()).isCloseTo(58.4512143, within(1e-6));
    assertThat(result.get("llr").asDouble()).isCloseTo(0.330569727, within(1e-8));
    assertThat(run("elo --counts", "0 0 0 0 5550").expect(0).out()).contains("Verdict: promote");
  }

  @Test
  void aSweepGetsAOneSidedBound() {
    // A score of 97.05% wins 100 games in a row once in twenty times.
    assertThat(run("elo --counts 0,0,100").expect(0).out()).contains("Elo at least +606.8");
    JsonNode lost = run("elo --counts 100,0,0 --json").expect(0).json();
    assertThat(lost.get("eloAtMost").asDouble()).isCloseTo(-606.8, within(0.05));
    assertThat(Elo.of(0, 100, 0).error()).isCloseTo(12.6, within(0.05));
    assertThat(Elo.of(1, 0, 99).isOneSided()).isFalse();
  }

  @Test
  void theNumberOfThreadsChangesNothing() {
    JsonNode one = run(MATCH + " --games 9000 --elo1 40 --threads 1 --json").expect(0).json();
    JsonNode five = run(MATCH + " --games 9000 --elo1 40 --threads 5 --json").expect(0).json();
    for (String key : List.of("games", "wins", "draws", "losses", "elo", "llr", "checksum")) {
      assertThat(five.get(key)).isNotNull().isEqualTo(one.get(key));
    }
    assertThat(one.get("verdict").asText()).isEqualTo("promote");
    assertThat(one.get("games").asInt()).isLessThan(9000);
    assertThat(one.at("/devices/0/kernelSeconds").asDouble()).isPositive();
  }

  @Test
  void showReplaysTheRecordsOfGamesFromABook() throws IOException {
    Path book = Files.writeString(folder.resolve("book.txt"), "44\n1 7 1\nstart\n");
    Path records = folder.resolve("games.txt");
    JsonNode match =
        run(MATCH + " --games 12 --json --positions", book, "--records", records).expect(0).json();
    assertThat(Files.readAllLines(records).get(8)).startsWith("1 7 1 ");

    JsonNode ends =
        run("show connect4 --json --positions", records).expect(0).json().get("positions");
    int wins = 0;
    for (int game = 0; game < 12; game++) {
      assertThat(ends.get(game).get("over").asBoolean()).isTrue();
      wins += ends.get(game).get("score").get(game % 2).asDouble() == 1 ? 1 : 0;
    }
    assertThat(wins).isEqualTo(match.get("wins").asInt());
  }

  @Test
  void aKilledMatchResumesToTheSameVerdict() throws Exception {
    Path journal = folder.resolve("journal");
    String line = MATCH + " --games 3000 --json --journal";
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // On one thread and barely compiled, it is sure to be still playing when it is killed.
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            "dev.manyplay.cli.Main"));
    command.addAll(List.of(line.split(" ", -1)));
    command.addAll(List.of(journal.toString(), "--threads", "1"));
    Process child =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> Files.exists(journal) && Files.size(journal) > 1000);
    } finally {
      child.destroyForcibly().waitFor();
    }

    JsonNode resumed = run(line, journal).expect(0).json();
    JsonNode whole = run(MATCH + " --games 3000 --json").expect(0).json();
    assertThat(resumed.get("resumedGames").asInt()).isBetween(1, 2999);
    assertThat(resumed.get("checksum")).isEqualTo(whole.get("checksum"));
    assertThat(resumed.get("verdict")).isEqualTo(whole.get("verdict"));
    assertThat(run(line, journal, "--seed", 1).expect(2).err()).contains("another match", "seed");
    assertThat(run(line, journal, "--records", journal).expect(2).err()).contains("overwrite");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          elo --counts 1,2                                     | three counts
          elo --counts 1,x,2                                   | not a whole number
          elo --counts 1,2,3 --elo0 7                          | elo0 must be below elo1
          match pig --a uct --b random -d jvm                  | has no budget
          match pig --a random --b best -d jvm                 | strategy "best"
          match pig --a random --b random --games 0            | games must be from 1
          match pig --a random --b random --model bayesian     | single games
          match pig --a random --b random --journal . -d jvm   | is not a file
          """)
  void refusesBadInput(String line, String complaint) {
    assertThat(run(line).expect(2).err()).contains(complaint);
  }
}
