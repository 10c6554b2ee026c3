package dev.manyplay.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.FailureSite;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.arena.Dealer;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.arena.Standing;
import dev.manyplay.arena.Verdict;
import dev.manyplay.games.Pig;
import dev.manyplay.learn.TrainingGames.Echo;
import dev.manyplay.learn.TrainingGames.FaceDown;
import dev.manyplay.learn.TrainingGames.Ladder;
import dev.manyplay.learn.TrainingGames.Noughts;
import dev.manyplay.search.Strategy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What training on the JVM learns, held against plain Java on the games themselves. */
@Timeout(300)
class LearningTest {
  private final Engine engine = Engine.builder().devices(Devices.jvm()).hostThreads(2).open();

  @AfterEach
  void close() {
    engine.close();
  }

  static Training tiny(Game start) {
    return Training.of(start).games(64).simulations(6).width(64).depth(1).batch(64);
  }

  private Strategy policy(Training training) {
    return Strategy.policy(engine.train(training).join().champion());
  }

  @Test
  void noughtsAndCrossesLosesToNoLine() {
    Strategy player = policy(tiny(new Noughts()).games(512).simulations(12).rounds(5));
    for (int seat = 0; seat < 2; seat++) {
      assertThat(worstScore(new Noughts(), seat, player)).as("seat %d", seat).isEqualTo(0.5f);
    }
  }

  private float worstScore(Game position, int seat, Strategy player) {
    if (position.isOver()) {
      return position.score(seat);
    }
    int[] moves =
        position.player() == seat
            ? new int[] {engine.search(position, player).move()}
            : States.legalMoves(position);
    float worst = 1;
    for (int move : moves) {
      Game next = States.copy(position);
      next.play(move);
      worst = Math.min(worst, worstScore(next, seat, player));
    }
    return worst;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 8})
  void everySeatLearnsWithChanceSparseMovesAndLongTurns(int seats) {
    Strategy player = policy(tiny(new Echo(seats)).games(128).rounds(3));
    for (int luck = 0; luck < 5; luck++) {
      Game game = new Echo(seats);
      Dealer dealer = new Dealer(luck);
      while (!game.isOver()) {
        game.play(
            game.player() == Game.CHANCE ? dealer.draw(game) : engine.search(game, player).move());
      }
      for (int seat = 0; seat < seats; seat++) {
        assertThat(game.score(seat)).as("seat %d", seat).isEqualTo(1);
      }
    }
  }

  @Test
  void aNetworkIsNotShownTheTrueHiddenState() {
    Strategy player = policy(tiny(new FaceDown()).rounds(2));
    Game[] dealt = {Notation.play(new FaceDown(), "0"), Notation.play(new FaceDown(), "1")};
    for (int seed = 0; seed < 8; seed++) {
      assertThat(engine.search(dealt[0], player.seed(seed)).moves())
          .isEqualTo(engine.search(dealt[1], player.seed(seed)).moves());
    }
    MatchResult match =
        engine.match(
            Match.of(new FaceDown(), player, Strategy.parse("uct:sims=200"))
                .games(400)
                .randomMoves(0));
    assertThat(match.standing().verdict())
        .as("a peek would beat passing")
        .isNotEqualTo(Verdict.PROMOTE);
  }

  @Tag("long")
  @Test
  void aGameWithoutABoundLearnsToBeatRandomPlay() {
    Strategy player = policy(tiny(new Pig()).rounds(2));
    Standing standing =
        engine.match(Match.of(new Pig(), player, Strategy.random()).games(200)).standing();
    assertThat(standing.wins()).isGreaterThan(150);
  }

  @Test
  void whatTheRulesThrowComesWithItsPlace() {
    assertThatThrownBy(() -> engine.train(tiny(new Ladder()).rounds(50)).join())
        .cause()
        .isInstanceOf(Ladder.TopReached.class)
        .satisfies(
            thrown ->
                assertThat(FailureSite.of(thrown).orElseThrow())
                    .hasMessageContaining("of the self-play"));
  }
}
