package dev.manyplay.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.arena.Dealer;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Hex;
import dev.manyplay.games.Pig;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.search.TinyGames.Nim;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());
  private static final Strategy UCT = Strategy.uct().rollouts(20_000);

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  /** Returns all of a result that must not depend on devices or timing. */
  static List<Object> essence(SearchResult result) {
    return List.of(result.move(), result.value(), result.rollouts(), result.moves(), result.line());
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:rollouts=1M", "gumbel:sims=100k", "uct:sims=100k,width=1,depth=1"})
  void provesWinsAndLossesAndStopsThere(String strategy) {
    for (int stones = 1; stones <= 12; stones++) {
      SearchResult result = ENGINE.search(new Nim(stones), Strategy.parse(strategy));
      assertThat(result.proven()).isTrue();
      assertThat(result.value()).isEqualTo(stones % 4 == 0 ? 0 : 1);
      assertThat(result.rollouts()).isLessThan(100_000);
      assertThat(result.line().stream().mapToInt(take -> take).sum()).isEqualTo(stones);
      if (stones % 4 != 0) {
        assertThat(result.move()).isEqualTo(stones % 4);
      }
    }
  }

  @Test
  void eachPlayerServesTheirOwnScore() {
    SearchResult result = ENGINE.search(new TinyGames.Trust(), UCT);
    assertThat(result.line()).containsExactly(1, 0);
    assertThat(result.value()).isEqualTo(0.75);
  }

  @Test
  void chanceMovesByItsWeightsAndProvesNothing() {
    SearchResult result = ENGINE.search(new TinyGames.Bet(), UCT.rolloutsPerLeaf(1));
    assertThat(result.move()).isEqualTo(1);
    assertThat(result.value()).isCloseTo(0.75, within(0.02));
    assertThat(result.proven()).isFalse();
  }

  @Test
  void resamplesMovesThatRollInside() {
    SearchResult result = ENGINE.search(new TinyGames.Race(), UCT.rolloutsPerLeaf(1));
    assertThat(result.move()).isEqualTo(1);
    assertThat(result.value()).isBetween(0.55, 0.8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:sims=4000", "gumbel:sims=4000"})
  void neverLooksAtWhatItsPlayerCannotSee(String spec) {
    SearchResult first = ENGINE.search(new TinyGames.Guess(0), Strategy.parse(spec));
    assertThat(first.move()).isEqualTo(4);
    for (int card = 1; card < 4; card++) {
      assertThat(essence(ENGINE.search(new TinyGames.Guess(card), Strategy.parse(spec))))
          .isEqualTo(essence(first));
    }
  }

  @Test
  void searchesHeartsAlikeWhereverTheUnseenCardsLie() {
    Game dealt = new Hearts();
    Dealer dealer = new Dealer(3);
    for (int ply = 0; ply < 48; ply++) {
      dealt.play(dealt.player() == Game.CHANCE ? dealer.draw(dealt) : States.legalMoves(dealt)[0]);
    }
    Simulator other = new Simulator(States.copy(dealt));
    other.random.family(5, 5);
    other.random.start(0);
    other.redraw(dealt.player());
    assertThat(States.hash(other.game)).isNotEqualTo(States.hash(dealt));

    Strategy strategy = Strategy.uct().rollouts(2000);
    assertThat(essence(ENGINE.search(other.game, strategy)))
        .isEqualTo(essence(ENGINE.search(dealt, strategy)));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 7, 8, 9, 1001, 12_345})
  void spendsExactlyItsBudget(long rollouts) {
    for (Strategy strategy :
        List.of(Strategy.uct(), Strategy.gumbel(), Strategy.gumbel().rolloutsPerLeaf(7))) {
      SearchResult result = ENGINE.search(new ConnectFour(), strategy.rollouts(rollouts));
      assertThat(result.rollouts()).isEqualTo(rollouts);
      assertThat(result.moves()).hasSize(7);
      assertThat(result.moves().get(0).move()).isEqualTo(result.move());
      assertThat(result.moves().get(0).visits()).isPositive();
    }
  }

  @Test
  void gumbelHalvesItsCandidatesEachRound() {
    SearchResult result =
        ENGINE.search(new ConnectFour(), Strategy.gumbel().rollouts(80).considered(4));
    assertThat(result.moves())
        .extracting(SearchResult.Move::visits)
        .containsExactly(30L, 30L, 10L, 10L, 0L, 0L, 0L);
  }

  @Test
  void aFullTreeStopsGrowingAndTheSearchGoesOn() {
    Strategy capped = UCT.rolloutsPerLeaf(1).memoryCap(4096);
    SearchResult result = ENGINE.search(new ConnectFour(), capped);
    assertThat(result.rollouts()).isEqualTo(20_000);
    assertThat(result.moves().stream().mapToLong(SearchResult.Move::visits).sum())
        .isEqualTo(20_000);
    assertThat(result.line()).hasSizeLessThanOrEqualTo(3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ENGINE.search(new Hex(), capped))
        .withMessageContaining("cannot hold this game's root");
  }

  @Test
  void theSeedChangesTheTree() {
    assertThat(essence(ENGINE.search(new ConnectFour(), UCT.seed(1))))
        .isEqualTo(essence(ENGINE.search(new ConnectFour(), UCT.seed(1))))
        .isNotEqualTo(essence(ENGINE.search(new ConnectFour(), UCT.seed(2))));
  }

  @Test
  void refusesPositionsWithoutAChoiceAndStrategiesWithoutABudget() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ENGINE.search(new Nim(0), UCT))
        .withMessageContaining("over");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ENGINE.search(Notation.play(new Pig(), "roll"), UCT))
        .withMessageContaining("chance");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ENGINE.search(new Nim(5), Strategy.uct()))
        .withMessageContaining("no budget");
  }

  @Test
  void endlessRulesEndInAnErrorInTheTreeAndInRollouts() {
    Game inTree = Notation.play(new Nim(9).trapped(Nim.HANGS), "3 3");
    for (Game position : List.of(inTree, new Nim(60).trapped(Nim.HANGS))) {
      assertThatThrownBy(() -> ENGINE.search(position, UCT)).hasMessageContaining("TinyGames.java");
    }
  }

  @Test
  void theRulesExceptionReachesTheCaller() {
    Game inTree = Notation.play(new Nim(9).trapped(Nim.THROWS), "3 3");
    for (Game position : List.of(inTree, new Nim(60).trapped(Nim.THROWS))) {
      assertThatThrownBy(() -> ENGINE.search(position, UCT))
          .isInstanceOf(TinyGames.Trapped.class)
          .satisfies(
              thrown -> assertThat(thrown.getSuppressed()[0]).hasMessageContaining("seed 0"));
    }
  }
}
