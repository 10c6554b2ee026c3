package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Pig;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A strategy chooses alike in a search, in a lane's match and in a hosted one. */
class OnePlayerTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  /** A match's first move has the streams of a fresh search. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "uct:sims=150",
        "gumbel:sims=40",
        "uct:rollouts=700",
        "uct:sims=60,leaf=4",
        "gumbel:rollouts=70",
        "uct:rollouts=300,width=1"
      })
  void aMatchBeginsWithTheMoveOfASearch(String spec) {
    Strategy strategy = Strategy.parse(spec);
    for (Game start : List.of(new ConnectFour(), heartsToLead())) {
      // Whether the kernel has batches depends on the opponent too.
      for (String opponent : List.of("random", "uct:level=1")) {
        for (int seed = 0; seed < 6; seed++) {
          Match match = Match.of(List.of(start), strategy, Strategy.parse(opponent)).seed(seed);
          MatchResult result = ENGINE.match(match.games(1).horizon(1).keepRecords());
          assertThat(result.wholeGamesOnDevices()).isTrue();
          assertThat(result.records().get(0).moves().split(" ", -1)[0])
              .isEqualTo(start.moveName(ENGINE.search(start, strategy.seed(seed)).move()));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          uct:rollouts=900                | depth=2
          gumbel:rollouts=50,leaf=3       | depth=2
          uct:rollouts=200,variety=0.1    | depth=2
          uct:level=4                     | time=1000s
          """)
  void lanesPlayTheGamesOfTheHost(String spec, String hosting) {
    for (Game start : List.of(new ConnectFour(), new Pig(), new Hearts())) {
      MatchResult lanes = ENGINE.match(MatchTest.of(start, spec, "random").games(4).horizon(24));
      MatchResult host =
          ENGINE.match(MatchTest.of(start, spec + "," + hosting, "random").games(4).horizon(24));
      assertThat(lanes.wholeGamesOnDevices()).isTrue();
      assertThat(host.wholeGamesOnDevices()).isFalse();
      assertThat(lanes.standing()).isEqualTo(host.standing());
    }
  }

  private static Game heartsToLead() {
    Dealer dealer = new Dealer(3);
    Game position = new Hearts();
    while (position.player() != 0 || States.legalMoves(position).length < 4) {
      position.play(
          position.player() == Game.CHANCE
              ? dealer.draw(position)
              : States.legalMoves(position)[0]);
    }
    return position;
  }
}
