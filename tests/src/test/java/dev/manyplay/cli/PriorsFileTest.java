package dev.manyplay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PriorsFileTest {
  @TempDir Path folder;

  private Cli tossTwice(String priors) throws IOException {
    Path file = Files.writeString(folder.resolve("priors.json"), priors);
    return Cli.runWithInput(
        "start\nstart",
        "rollout",
        Coin.class.getName(),
        "--positions=-",
        "--priors=" + file,
        "--rollouts=50",
        "--devices=jvm",
        "--json");
  }

  private List<Long> firstPlayersWins(String priors) throws IOException {
    return tossTwice(priors).expect(0).json().findValues("wins").stream()
        .map(wins -> wins.get(0).asLong())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[[1, 0], [0, 7]]",
        "\uFEFF// by name\r\n[{\"LUCK\": 1e0}, {\"table_manners\": 7, \"name\": \"Bo\"},]",
        "{\"version\": 1, \"players\": [[\"1\", 0], {}]}",
        "{\"priors\": {\"1\": {}, \"0\": {\"luck\": 1}}}"
      })
  void oneSetServesAllPositions(String priors) throws IOException {
    assertThat(firstPlayersWins(priors)).containsExactly(50L, 50L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[1, 0]", "{\"luck\": 1}"})
  void oneRowServesAllPlayers(String priors) throws IOException {
    assertThat(firstPlayersWins(priors)).containsExactly(0L, 0L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[[[0, 0], [0, 0]], [[1, 0], [0, 0]]]",
        "{\"positions\": [[{}, {}], {\"players\": [{\"luck\": 1}, {}]}]}",
        "[[0, 0], [0, 0]]\n\n{\"priors\": [[1, 0], [0, 0]]}\n"
      })
  void eachPositionCanHaveItsOwn(String priors) throws IOException {
    assertThat(firstPlayersWins(priors)).containsExactly(0L, 50L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [[1, 0]]                          | the game has 2 players, but there are priors for 1
          [[1, 0], [1]]                     | player 1: 1 priors where 2 are needed
          [{"lukc": 1}, {}]                 | the priors are luck, table manners
          [[1, 1e39], [0, 0]]               | is not a finite number
          [[1, null], [0, 0]]               | null is not a finite number
          [[1, 0], [0, 0]                   | not valid JSON
          [[[0, 0], [0, 0]]]                | there are more positions
          {"positions": [[0,0],[0,0],[0,0]]} | more positions than the 2 given
          [1, 0] [0, 0]                     | line 1: each of several values
          {"version": 2, "players": []}     | reads version 1
          """)
  void aBadFileNamesTheCause(String priors, String cause) throws IOException {
    Cli run = tossTwice(priors).expect(2);
    assertThat(run.err()).contains("priors.json", cause);
    assertThat(run.out()).isEmpty();
  }
}
