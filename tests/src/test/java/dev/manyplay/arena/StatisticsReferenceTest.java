package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.manyplay.testing.Reference;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatisticsReferenceTest {
  @Test
  void eloMatchesFishtest() throws IOException {
    for (Map<String, String> row : rows("fishtest_elo.csv")) {
      Elo elo = Elo.of(counts(row));
      check(row, "elo", elo.elo(), 1e-6, 1e-6);
      check(row, "elo_err95", elo.error(), 1e-6, 1e-6);
      check(row, "los", elo.los(), 1e-6, 1e-8);
    }
  }

  @Test
  void eloMatchesFastchess() throws IOException {
    for (Map<String, String> row : rows("fastchess_elo.csv")) {
      Elo elo = Elo.of(counts(row));
      check(row, "score", elo.score(), 0, 0.001);
      check(row, "elo", elo.elo(), 0.01, 0);
      check(row, "elo_err95", elo.error(), 0.01, 0);
      check(row, "nelo", elo.normalizedElo(), 0.01, 0);
      check(row, "nelo_err95", elo.normalizedError(), 0.01, 0);
      check(row, "los_percent", 100 * elo.los(), 0.01, 0.005);
    }
  }

  @Test
  void llrMatchesFishtest() throws IOException {
    for (Map<String, String> row : rows("fishtest_sprt.csv")) {
      check(row, "llr", llr(row), 1e-6, 1e-6);
    }
  }

  @Test
  void llrMatchesFastchess() throws IOException {
    for (Map<String, String> row : rows("fastchess_sprt.csv")) {
      check(row, "llr_fastchess_test", llr(row), 0.01, 0);
      check(row, "llr_fishtest_run", llr(row), 1e-6, 1e-6);
    }
  }

  private static double llr(Map<String, String> row) {
    Sprt.Model model = Sprt.Model.valueOf(row.get("model").toUpperCase(Locale.ROOT));
    return Sprt.of(model, Double.parseDouble(row.get("elo0")), Double.parseDouble(row.get("elo1")))
        .llr(counts(row));
  }

  private static void check(
      Map<String, String> row, String column, double found, double relative, double absolute) {
    if (!row.get(column).isEmpty()) {
      double expected = Double.parseDouble(row.get(column));
      assertThat(found)
          .as("%s of %s", column, row)
          .isCloseTo(expected, within(absolute + relative * Math.abs(expected)));
    }
  }

  private static long[] counts(Map<String, String> row) {
    return Arrays.stream(row.get("counts").split(" ", -1)).mapToLong(Long::parseLong).toArray();
  }

  private static List<Map<String, String>> rows(String name) throws IOException {
    List<String> lines = Files.readAllLines(Reference.file("elo/" + name));
    String[] columns = lines.get(0).split(",", -1);
    assertThat(lines).hasSizeGreaterThan(5);
    return lines.stream()
        .skip(1)
        .map(
            line -> {
              Map<String, String> row = new HashMap<>();
              String[] cells = line.split(",", -1);
              for (int i = 0; i < columns.length; i++) {
                row.put(columns[i], cells[i]);
              }
              return row;
            })
        .toList();
  }
}
