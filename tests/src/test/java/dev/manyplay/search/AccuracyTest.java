package dev.manyplay.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.testing.Reference;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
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

  private static List<String> lines(String set, int count) throws IOException {
    return Files.readAllLines(Reference.file("connect4/" + set)).subList(0, count);
  }
}
