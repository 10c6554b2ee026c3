package dev.manyplay.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.manyplay.Engine;
import dev.manyplay.search.HiddenGames.Hunt;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.Arrays;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenInformationTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:rollouts=20000", "uct:sims=2000"})
  void aHiddenThrowIsWorthOneHalfAndEachIsPlayed(String spec) {
    int[] played = new int[4];
    for (int seed = 0; seed < 200; seed++) {
      SearchResult result = ENGINE.search(new HiddenGames.Throw(), Strategy.parse(spec).seed(seed));
      assertThat(result.value()).isCloseTo(0.5, within(0.05));
      played[result.move()]++;
    }
    assertThat(Arrays.stream(played, 0, 3)).allMatch(times -> times >= 50 && times <= 84);
    assertThat(played[3]).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:rollouts=100k", "uct:sims=10k", "gumbel:sims=10k"})
  void anOpponentKnowsNothingOfTheSearchersCard(String spec) {
    SearchResult result = ENGINE.search(new Hunt(0, 0.25f), Strategy.parse(spec));
    assertThat(result.move()).isEqualTo(1);
    assertThat(result.value()).isCloseTo(0.75, within(0.05));
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:rollouts=100k", "uct:sims=10k", "gumbel:sims=10k"})
  void anOpponentStillFindsWhatItCanSee(String spec) {
    assertThat(ENGINE.search(new Hunt(0, 0.9f), Strategy.parse(spec)).move()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:rollouts=100k", "uct:sims=10k", "gumbel:sims=10k"})
  void theSearcherDoesNotCountOnSeeingAnOpponentsHiddenMove(String spec) {
    assertThat(ENGINE.search(new Hunt(1, 0.25f), Strategy.parse(spec)).move()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:rollouts=100k", "uct:sims=2000", "gumbel:sims=10k"})
  void theSearcherDoesNotForgetItsOwnCard(String spec) {
    SearchResult result = ENGINE.search(new HiddenGames.Showdown(), Strategy.parse(spec));
    assertThat(result.move()).isEqualTo(1);
    assertThat(result.value()).isCloseTo(1, within(0.05));
  }

  @Test
  void soItIsWithAnEvaluator() {
    Strategy strategy = Strategy.uct().rollouts(5000).evaluator(EvaluatorTest::even);
    assertThat(ENGINE.search(new HiddenGames.Throw(), strategy).value())
        .isCloseTo(0.5, within(0.05));
    assertThat(ENGINE.search(new Hunt(0, 0.25f), strategy).move()).isEqualTo(1);
    assertThat(ENGINE.search(new Hunt(0, 0.9f), strategy).move()).isZero();
  }
}
