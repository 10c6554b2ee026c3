package dev.manyplay.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.testing.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchCommandsTest {
  private static Cli run(String stdin, String line) {
    return Cli.runWithInput(stdin, (Object[]) (line + " --devices jvm").split(" ", -1));
  }

  @Test
  void searchesEachPositionOfAFile() {
    JsonNode positions =
        run("112233\n11223\n", "search connect4 --positions - --rollouts 3000 --json")
            .expect(0)
            .json()
            .get("positions");
    assertThat(positions.findValuesAsText("index")).containsExactly("0", "1");
    assertThat(positions.at("/0/move").asText()).isEqualTo("4");
    assertThat(positions.at("/0/value").asDouble()).isEqualTo(1);
    assertThat(positions.at("/0/proven").asBoolean()).isTrue();
    assertThat(positions.at("/1/move").asText()).isEqualTo("4");
    assertThat(positions.at("/1/rollouts").asLong()).isEqualTo(3000);
    assertThat(positions.at("/1/candidates")).hasSize(7);
    for (JsonNode candidate : positions.at("/1/candidates")) {
      assertThat(candidate.at("/line/0")).isEqualTo(candidate.get("move"));
    }
  }

  @Test
  void printsTheBoardTheMovesAndTheLine() {
    assertThat(run("", "search connect4 --moves 4455 --time 20ms").expect(0).out())
        .contains("1 2 3 4 5 6 7", "visits", "Best move: ", "Line: ");
  }

  @ParameterizedTest
  @CsvSource({
    "search connect4, give one budget",
    "search connect4 --rollouts 5 --time 5ms, give one budget",
    "search connect4 --rollouts 0, at least 1",
    "search connect4 --rollouts 9 --moves 1212121, the game is over",
    "search pig --rollouts 9 --moves roll, chance is to move",
    "search pig --time 5ms --strategy gumbel, no time budget",
    "play pig --seat 2, --seat must be from 0 to 1",
  })
  void refusesBadInput(String line, String complaint) {
    assertThat(run("", line).expect(2).err()).contains(complaint);
  }

  @Test
  void aPersonCanMistypeAskAndWin() {
    Cli session =
        run("9\nmoves\nhint\n4\n", "play connect4 --moves 112233 --rollouts 200").expect(0);
    assertThat(session.out())
        .contains("\"9\"", "1 2 3 4 5 6 7", "4 (proven score 1.000", "You win.", "Moves: 112233 4");
  }

  @Test
  void playFitsATimedStrategyAndPonders() {
    assertThat(run("4\n", "play connect4 --time 5ms --ponder").expect(0).out())
        .containsPattern("Strategy: uct:time=5ms(,leaf=\\d+,width=\\d+,depth=\\d)?\\R")
        .contains("Player 1 plays");
  }

  @Test
  void theSearchWinsAGameWithDiceAgainstSomeoneWhoNeverRolls() {
    JsonNode result =
        run("hold\n".repeat(300), "play pig --seat 1 --rollouts 300 --horizon 2 --json")
            .expect(0)
            .json();
    assertThat(result.get("over").asBoolean()).isTrue();
    assertThat(result.at("/score/0").asDouble()).isEqualTo(1);
  }

  @Test
  void theEndOfInputEndsTheGameAndTheDealStaysHidden() {
    Cli session = run("", "play hearts --seat 2 --rollouts 50").expect(0);
    assertThat(session.out()).contains("Your move").doesNotContain("Chance:", "expected score");
    assertThat(session.out()).doesNotContain("Moves:");
  }
}
