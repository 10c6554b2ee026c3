package dev.manyplay.search;

import static dev.manyplay.search.SearchTest.essence;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Engine;
import dev.manyplay.States;
import dev.manyplay.arena.Match;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Pig;
import dev.manyplay.search.TinyGames.Nim;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class EvaluatorTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  /** Knows the values of Nim, and gives no priors. */
  public static CompletionStage<?> perfectNim(Leaves leaves) {
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      Nim position = (Nim) leaves.position(leaf);
      float value = position.stones % 4 == 0 ? 0.1f : 0.9f;
      leaves.setValue(leaf, position.player(), value);
      leaves.setValue(leaf, 1 - position.player(), 1 - value);
    }
    return completedFuture(null);
  }

  /** Finds every position of a game for two even. */
  static CompletionStage<?> even(Leaves leaves) {
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      leaves.setValue(leaf, 0, 0.5f);
      leaves.setValue(leaf, 1, 0.5f);
    }
    return completedFuture(null);
  }

  private static CompletionStage<?> noise(Leaves leaves) {
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      float value =
          Math.floorMod(leaves.key(leaf) * 31 + States.hash(leaves.position(leaf)), 64) / 63f;
      leaves.setValue(leaf, 0, value);
      leaves.setValue(leaf, 1, 1 - value);
    }
    return completedFuture(null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:sims=60", "gumbel:sims=12"})
  void followsItsValues(String spec) {
    Strategy strategy = Strategy.parse(spec).evaluator(EvaluatorTest::perfectNim);
    for (int stones = 57; stones <= 59; stones++) {
      assertThat(ENGINE.search(new Nim(stones), strategy).move()).isEqualTo(stones % 4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:sims=200", "gumbel:sims=16,considered=2"})
  void followsItsPriors(String spec) {
    Evaluator likesTheEdge =
        leaves -> {
          for (int leaf = 0; leaf < leaves.size(); leaf++) {
            int[] moves = leaves.moves(leaf);
            assertThat(moves).isEqualTo(States.legalMoves(leaves.position(leaf)));
            float[] weights = new float[moves.length];
            for (int i = 0; i < moves.length; i++) {
              weights[i] = moves[i] == 6 ? 1000 : 1;
            }
            leaves.setPriors(leaf, weights);
            leaves.setValue(leaf, 0, 0.5f);
            leaves.setValue(leaf, 1, 0.5f);
          }
          return completedFuture(null);
        };
    assertThat(
            ENGINE.search(new ConnectFour(), Strategy.parse(spec).evaluator(likesTheEdge)).move())
        .isEqualTo(6);
  }

  @Test
  void batchesAreOutTogetherAndBackedUpInOrderHoweverTheyEnd() {
    Strategy strategy = Strategy.uct().rollouts(1 + 4 * 16).batchWidth(16).pipelineDepth(4);
    List<Integer> sizes = new ArrayList<>();
    List<CompletableFuture<Void>> out = new ArrayList<>();
    Evaluator lastFirst =
        leaves -> {
          noise(leaves);
          sizes.add(leaves.size());
          CompletableFuture<Void> stage = new CompletableFuture<>();
          out.add(0, stage);
          if (sizes.size() == 1 || sizes.size() == 5) {
            out.forEach(waiting -> waiting.complete(null));
          }
          return stage;
        };
    assertThat(essence(ENGINE.search(new ConnectFour(), strategy.evaluator(lastFirst))))
        .isEqualTo(
            essence(ENGINE.search(new ConnectFour(), strategy.evaluator(EvaluatorTest::noise))));
    assertThat(sizes).containsExactly(1, 16, 16, 16, 16);
  }

  @Test
  void worksThroughChanceAndInAFullTree() {
    Strategy strategy = Strategy.uct().rollouts(3000).evaluator(EvaluatorTest::noise);
    assertThat(ENGINE.search(new Pig(), strategy).line()).hasSizeGreaterThan(3);
    assertThat(ENGINE.search(new TinyGames.Race(), strategy).rollouts()).isEqualTo(3000);
    assertThat(ENGINE.search(new ConnectFour(), strategy.memoryCap(4096)).rollouts())
        .isEqualTo(3000);
  }

  @Test
  void priorsAloneLeaveTheScoresToRollouts() {
    Evaluator likesTheLast =
        leaves -> {
          for (int leaf = 0; leaf < leaves.size(); leaf++) {
            float[] weights = new float[leaves.moves(leaf).length];
            if (weights.length > 0) {
              weights[weights.length - 1] = 1;
              leaves.setPriors(leaf, weights);
            }
          }
          return completedFuture(null);
        };
    Strategy strategy = Strategy.uct().rollouts(200).evaluator(likesTheLast);
    assertThat(ENGINE.search(new ConnectFour(), strategy).move()).isEqualTo(6);
    // One leaf below the root, whose rollouts win the bet three times in four.
    Strategy once = strategy.rolloutsPerLeaf(4000).rollouts(8000);
    assertThat(ENGINE.search(new TinyGames.Bet(), once).value()).isBetween(0.72, 0.78);

    Match match = Match.of(new ConnectFour(), strategy.rollouts(30), Strategy.random()).games(8);
    assertThat(ENGINE.match(match).standing())
        .isEqualTo(ENGINE.match(match.gamesInFlight(1)).standing());
  }

  @Test
  void namesWhatAnEvaluatorGetsWrong() {
    assertFails(leaves -> completedFuture(null), "no value for player 0 in leaf 0");
    assertFails(leaves -> CompletableFuture.failedFuture(new ArithmeticException("own")), "own");
    assertFails(
        leaves -> CompletableFuture.runAsync(() -> leaves.setValue(0, 0, Float.NaN)), "is NaN");
    assertFails(
        leaves -> CompletableFuture.runAsync(() -> leaves.setPriors(0, new float[2])),
        "2 priors for the 7 moves");
  }

  private static void assertFails(Evaluator evaluator, String complaint) {
    Strategy strategy = Strategy.uct().rollouts(10).evaluator(evaluator);
    assertThatThrownBy(() -> ENGINE.search(new ConnectFour(), strategy))
        .hasMessageContaining(complaint);
  }
}
