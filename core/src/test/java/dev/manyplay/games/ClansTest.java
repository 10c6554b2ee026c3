package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.internal.game.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClansTest {
  private static final String OTHERS_WAIT = " wait wait wait ";

  @TempDir Path folder;

  private Clans withRules(String lines) throws IOException {
    return new Clans(Files.writeString(folder.resolve("rules"), "format = 1\n" + lines));
  }

  /** Four neighbours in a row with gold to spare. */
  private Clans crowded() throws IOException {
    return withRules("map = ABCD\nstart.gold = 40");
  }

  private static Simulator withPrior(Game game, int seed, int trait, float value) {
    Simulator simulator = RandomPlay.on(game, seed);
    int[] priors = new int[4 * Clans.PRIORS.size()];
    priors[trait] = Float.floatToIntBits(value);
    simulator.priors.view(priors, 0, Clans.PRIORS.size());
    return simulator;
  }

  @Test
  void opensWithWhatTheTreasuryAllows() {
    assertThat(Notation.legalMoves(new Clans()))
        .containsExactly(
            "wait",
            "recruit",
            "settle-b1",
            "settle-a2",
            "settle-c2",
            "settle-b3",
            "fortify-b2",
            "trade-B",
            "trade-C",
            "trade-D");
  }

  @Test
  void eachActionHasItsPriceAndEffect() throws IOException {
    assertThat(
            Notation.play(
                withRules("map = A$B\nmap = C~D\nstart.gold = 20"),
                "settle-b1 build-c1 research fortify-c2 trade-B recruit"))
        .hasToString(
            """
            round 2 of 40
              a      b      c
            1 .A1    $A     .B2
            2 .C1    ~      .D1|
            clan  gold people army tech land cities standing  relations
               A    28      4    0    0    2      1       17  B warm, C neutral, D neutral
               B     3      4    4    0    1      2       15  A warm, C neutral, D neutral
               C    10      5    0    1    1      1       18  A neutral, B neutral, D neutral
               D    18      5    0    0    1      1       13  A neutral, B neutral, C neutral\
            """);
  }

  @Test
  void chanceDecidesABattleByStrength() throws IOException {
    Clans game = Notation.play(crowded(), "recruit fortify-b1 wait wait attack-b1");
    assertThat(game.player()).isEqualTo(Game.CHANCE);
    assertThat(game.canScore()).isFalse();
    Simulator simulator = RandomPlay.on(game, 0);
    simulator.listMoves();
    // 4 levied and 4 hired, against a plain, a city and a wall.
    assertThat(simulator.list.weight(0)).isEqualTo(800);
    assertThat(simulator.list.weight(1)).isEqualTo(100 * (1 + 1 + 6));

    Clans won = Notation.play(game, "won");
    assertThat(won.owner(1)).isEqualTo(0);
    assertThat(won.clans[0].army).isEqualTo(6);
    assertThat(won.player()).as("B is out").isEqualTo(2);
    assertThat(won.score(1)).isZero();
    Clans lost = Notation.play(game, "lost");
    assertThat(lost.owner(1)).isEqualTo(1);
    assertThat(lost.clans[0].army).isEqualTo(4);
    assertThat(Notation.legalMoves(lost)).contains("peace-A").doesNotContain("trade-A");
  }

  @Test
  void aTruceRunsOutAndAnAllianceDoesNot() throws IOException {
    Clans game =
        Notation.play(crowded(), "recruit" + OTHERS_WAIT + "attack-b1 lost peace-A wait wait");
    for (int round = 1; round < 6; round++) {
      assertThat(Notation.legalMoves(game)).doesNotContain("attack-b1");
      game = Notation.play(game, "wait" + OTHERS_WAIT);
    }
    assertThat(Notation.legalMoves(game)).contains("attack-b1");
    game = Notation.play(game, "trade-B trade-A wait wait");
    assertThat(Notation.legalMoves(game)).contains("attack-b1");
    game = Notation.play(game, "trade-B" + OTHERS_WAIT);
    assertThat(Notation.legalMoves(game)).doesNotContain("attack-b1");
  }

  @Test
  void theLastClanStandingWins() throws IOException {
    String conquest = "attack-b1 won wait wait attack-c1 won wait attack-d1 won";
    Clans game = Notation.play(crowded(), "recruit" + OTHERS_WAIT + conquest);
    assertThat(game.isOver()).isTrue();
    assertThat(IntStream.range(0, 4).mapToObj(game::score)).containsExactly(1f, 0f, 0f, 0f);
  }

  @Test
  void leadersShareTheWinAfterTheLastRound() throws IOException {
    Clans game = Notation.play(withRules("rounds = 1"), "settle-b1 wait settle-e6 wait");
    assertThat(game.isOver()).isTrue();
    assertThat(IntStream.range(0, 4).mapToObj(game::score)).containsExactly(0.5f, 0f, 0.5f, 0f);
  }

  @Test
  void runningSumsMatchTheMap() {
    for (int seed = 0; seed < 50; seed++) {
      Clans game = new Clans();
      RandomPlay.on(game, seed).playOut(Simulator.NO_HORIZON);
      for (Clan clan : game.clans) {
        int[] land = IntStream.range(0, 64).filter(square -> Bits.has(clan.land, square)).toArray();
        int levels = IntStream.of(land).map(square -> game.cities[square]).sum();
        assertThat(clan.cityLevels).isEqualTo(levels);
        assertThat(clan.food)
            .isEqualTo(IntStream.of(land).map(i -> game.rules.food[i]).sum() + 2 * levels);
        assertThat(clan.income)
            .isEqualTo(IntStream.of(land).map(i -> game.rules.income[i]).sum() + levels);
        assertThat(IntStream.of(clan.gold, clan.population, clan.army)).allMatch(n -> n >= 0);
      }
    }
  }

  @Test
  void itsPolicyDrawsWithTheWeightsOfItsMoves() {
    Clans game = new Clans();
    Simulator simulator = withPrior(game, 3, 0, 0.7f);
    for (int turns = 0; turns < 12; turns++) {
      simulator.playOut(11);
      int draws = 40_000;
      int[] counts = new int[Clans.LOST + 1];
      for (int i = 0; i < draws; i++) {
        counts[game.pickMove(simulator.playout)]++;
      }
      int size = simulator.listMoves();
      double total = IntStream.range(0, size).mapToDouble(simulator.list::weight).sum();
      for (int i = 0; i < size; i++) {
        double expected = draws * simulator.list.weight(i) / total;
        assertThat((double) counts[simulator.list.move(i)])
            .isCloseTo(expected, within(4.5 * Math.sqrt(expected)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "aggression, attack",
    "expansion, settle",
    "research, research",
    "industry, build",
    "caution, fortify",
    "diplomacy, trade"
  })
  void eachPriorChangesHowAClanPlays(String prior, String action) {
    assertThat(timesPlayed(prior, 2, action)).isGreaterThan(2 * timesPlayed(prior, -2, action));
  }

  private static int timesPlayed(String prior, float value, String action) {
    int times = 0;
    for (int seed = 0; seed < 40; seed++) {
      Clans game = new Clans();
      Simulator simulator = withPrior(game, seed, Clans.PRIORS.indexOf(prior), value);
      while (!game.isOver()) {
        int move = game.pickMove(simulator.playout);
        times += game.player() == 0 && game.moveName(move).startsWith(action) ? 1 : 0;
        game.play(move);
      }
    }
    return times;
  }

  @Test
  void theScoreAtAHorizonPredictsTheWinner() {
    double estimateError = 0;
    double guessError = 0;
    for (int seed = 0; seed < 500; seed++) {
      Clans game = new Clans();
      Simulator simulator = RandomPlay.on(game, seed);
      simulator.playOut(120);
      Clans atHorizon = States.copy(game);
      simulator.playOut(Simulator.NO_HORIZON);
      for (int seat = 0; seat < 4; seat++) {
        estimateError += Math.pow(atHorizon.score(seat) - game.score(seat), 2);
        guessError += Math.pow(0.25 - game.score(seat), 2);
      }
    }
    assertThat(estimateError).isLessThan(0.7 * guessError);
  }

  @Test
  void theLargestRulesOverflowNothing() throws IOException {
    StringBuilder rules = new StringBuilder("rounds = 250\nmap = A......B\n");
    rules.append("map = ........\n".repeat(6)).append("map = C......D\n");
    for (String key :
        "plain.income plain.food city.income city.food technology.levels technology.percent recruit.army wall.defence land.points"
            .split(" ", -1)) {
      rules.append(key).append(" = 99\n");
    }
    Clans start = withRules(rules + "soldier.gold = 1\nresearch.gold = 0");
    for (int seed = 0; seed < 12; seed++) {
      Clans game = States.copy(start);
      Simulator simulator = withPrior(game, seed, seed / 2, seed % 2 == 0 ? Float.MAX_VALUE : 1);
      simulator.playOut(Simulator.NO_HORIZON);
      assertThat(game.clans).allMatch(clan -> clan.gold >= 0 && clan.army >= 0);
      assertThat(IntStream.range(0, 4).map(simulator::score).sum())
          .isCloseTo(Simulator.SCORE_ONE, within(4));
    }
  }
}
