package dev.manyplay.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Reference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccuracyTest {
  @Test
  void theSolverAgreesWithThePublishedScores() throws IOException {
    ConnectFourSolver solver = new ConnectFourSolver();
    for (String set : List.of("Test_L3_R1", "Test_L2_R1")) {
      for (String line : lines(set, 300)) {
        String[] fields = line.split(" ", -1);
        assertThat(solver.value(fields[0]))
            .as(line)
            .isEqualTo(Integer.signum(Integer.parseInt(fields[1])));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"Test_L3_R1, 1000, 990", "Test_L2_R1, 200, 190"})
  void keepsTheResultAndProvesNothingFalse(String set, int positions, long least)
      throws IOException {
    try (Engine engine = Engine.open(Devices.of("jvm"))) {
      assertThat(Accuracy.kept(engine, Strategy.uct().rollouts(200_000), lines(set, positions)))
          .isGreaterThanOrEqualTo(least);
    }
  }

  /** Othello scores no discs, so a move is right if it keeps the win or the draw. */
  @Test
  void keepsTheResultOfOthelloEndgames() throws IOException {
    Path file = Reference.file("othello/fforum-1-19.obf");
    List<String> problems =
        Files.readAllLines(file).stream().filter(line -> !line.isBlank()).toList();
    JsonNode found =
        Cli.run("search", "othello", "--positions", file, "--rollouts=200k", "-d", "jvm", "--json")
            .expect(0)
            .json()
            .get("positions");
    int kept = 0;
    for (int i = 0; i < problems.size(); i++) {
      String chosen = found.get(i).get("move").asText().toUpperCase(Locale.ROOT);
      // The best move is listed first.
      kept += resultOf("[A-H][1-8]", problems.get(i)) == resultOf(chosen, problems.get(i)) ? 1 : 0;
    }
    assertThat(kept).isGreaterThanOrEqualTo(18);
  }

  private static int resultOf(String move, String problem) {
    Matcher listed = Pattern.compile(move + ":([-+][0-9]+)").matcher(problem);
    assertThat(listed.find()).isTrue();
    return Integer.signum(Integer.parseInt(listed.group(1)));
  }

  private static List<String> lines(String set, int count) throws IOException {
    return Files.readAllLines(Reference.file("connect4/" + set)).subList(0, count);
  }
}
