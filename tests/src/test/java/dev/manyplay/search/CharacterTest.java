package dev.manyplay.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Notation;
import dev.manyplay.Rules;
import dev.manyplay.arena.Balance;
import dev.manyplay.arena.BalanceResult;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.Sprt;
import dev.manyplay.arena.Verdict;
import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Personalities, levels and variety. */
class CharacterTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());

  /**
   * Move m scores 0.6 - m / 10, and move 3 loses. A move of chance may follow, which forbids a
   * proof. Move m weighs 1 plus prior m.
   */
  @Rules(players = 1, maxMoves = 4, maxPlies = 2)
  static final class Menu implements Game {
    private final boolean provable;
    private int choice = -1;
    private boolean served;

    Menu(boolean provable) {
      this.provable = provable;
    }

    @Override
    public int player() {
      return choice < 0 ? 0 : CHANCE;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < 4; move++) {
        out.add(move, 1 + out.prior(0, move));
      }
    }

    @Override
    public void play(int move) {
      served = choice >= 0 || provable || move == 3;
      choice = choice < 0 ? move : choice;
    }

    @Override
    public boolean isOver() {
      return served;
    }

    @Override
    public float score(int player) {
      return choice == 3 ? 0 : 0.6f - choice / 10f;
    }
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:sims=2000", "uct:rollouts=4000", "gumbel:sims=2000"})
  void aBiasIsWhatAPlayerGivesUpForAMoveETimesAsHeavy(String spec) {
    Strategy fond = Strategy.parse(spec + ",priors=0/1.71828/0/0");
    for (Game menu : new Game[] {new Menu(true), new Menu(false)}) {
      assertThat(ENGINE.search(menu, fond.bias(0.09)).move()).isZero();
      SearchResult result = ENGINE.search(menu, fond.bias(0.11));
      assertThat(result.move()).isEqualTo(1);
      assertThat(result.value()).isBetween(0.499, 0.501);
      Strategy reckless = Strategy.parse(spec + ",priors=0/0/0/1e6,bias=1");
      assertThat(ENGINE.search(menu, reckless).move()).isNotEqualTo(3);
    }
  }

  @Test
  void visitsFromAnEarlierSearchNeverOutvoteABias() {
    Searcher searcher = ENGINE.searcher(Strategy.parse("uct:sims=100,bias=0.1"));
    searcher.search(new Menu(false));
    assertThat(searcher.search(new Menu(false)).reusedVisits()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"random:", "uct:sims=60,horizon=8,", "gumbel:sims=16,horizon=8,"})
  void clansDoMoreOfWhatTheyLike(String spec) {
    for (String trait : new String[] {"research", "caution"}) {
      String action = trait.equals("caution") ? "fortify" : trait;
      double liked = share(spec, trait, 3, action);
      double neutral = share(spec, trait, 0, action);
      assertThat(liked).as(trait).isGreaterThan(1.3 * neutral);
      assertThat(share(spec, trait, -3, action)).as(trait).isLessThanOrEqualTo(neutral / 1.3);
    }
  }

  /** Returns the part of all decisions that went to an action, among clans with one leaning. */
  private static double share(String spec, String trait, float prior, String action) {
    float[][] priors = new float[1][Clans.PRIORS.size()];
    priors[0][Clans.PRIORS.indexOf(trait)] = prior;
    Strategy player = Strategy.parse(spec).priors(priors);
    BalanceResult result =
        ENGINE.balance(Balance.of(new Clans(), player).games(8).horizon(80)).join();
    double chosen =
        result.moves().stream()
            .filter(move -> move.name().startsWith(action))
            .mapToLong(move -> move.chosen())
            .sum();
    return chosen / (double) result.moves().stream().mapToLong(move -> move.chosen()).sum();
  }

  @Test
  void eachLevelBeatsTheOneBelow() {
    // The higher levels take too long; docs/search.md has their figures.
    for (int level = 1; level <= 6; level++) {
      Strategy below = level == 1 ? Strategy.random() : Strategy.uct().level(level - 1);
      Match match =
          Match.of(new ConnectFour(), Strategy.uct().level(level), below)
              .sprt(Sprt.of(Sprt.Model.LOGISTIC, 0, 50));
      assertThat(ENGINE.match(match).standing().verdict()).isEqualTo(Verdict.PROMOTE);
    }
  }

  @Test
  void theNinthLevelHasHalfTheLeavesOfTheBestHoweverTheyGrow() {
    for (String spec : new String[] {"uct:rollouts=3000", "uct:sims=600,leaf=4"}) {
      Strategy best = Strategy.parse(spec);
      long leaves =
          ENGINE.search(new ConnectFour(), best).moves().stream()
              .mapToLong(SearchResult.Move::visits)
              .sum();
      assertThat(ENGINE.search(new ConnectFour(), best.level(9)).rollouts())
          .isBetween(leaves * 45 / 100, leaves * 55 / 100);
    }
  }

  @Test
  void aLevelLimitsEveryBudgetAndKeepsNoTree() {
    Game start = new ConnectFour();
    Searcher searcher = ENGINE.searcher(Strategy.parse("uct:time=100s,leaf=128,level=5"));
    for (int search = 0; search < 2; search++) {
      SearchResult result = searcher.search(start);
      assertThat(result.rollouts()).isEqualTo(150);
      assertThat(result.reusedVisits()).isZero();
    }
    assertThat(ENGINE.search(start, Strategy.parse("uct:sims=400,level=8")).rollouts())
        .isEqualTo(100);
    assertThat(SearchTest.essence(ENGINE.search(start, Strategy.parse("uct:sims=400,level=10"))))
        .isEqualTo(SearchTest.essence(ENGINE.search(start, Strategy.parse("uct:sims=400"))));
  }

  @Test
  void varietyChoosesAmongMovesThatCostNoMoreThanItSays() {
    Strategy strategy = Strategy.parse("uct:sims=1000,variety=0.18");
    Searcher searcher = ENGINE.searcher(strategy);
    assertThat(
            IntStream.range(0, 60).map(game -> searcher.search(new Menu(true)).move()).distinct())
        .containsExactlyInAnyOrder(0, 1);
    assertThat(ENGINE.search(new Menu(false), strategy.seed(5)).moves())
        .isEqualTo(ENGINE.search(new Menu(false), strategy.seed(5)).moves());
  }

  @Test
  void successiveGamesDifferButAWinIsNeverMissed() {
    Searcher searcher = ENGINE.searcher(Strategy.parse("uct:sims=100,variety=0.2"));
    Set<Integer> openings = new HashSet<>();
    for (int game = 0; game < 20; game++) {
      openings.add(searcher.search(new ConnectFour()).move());
      assertThat(searcher.search(Notation.play(new ConnectFour(), "121212")).move()).isZero();
    }
    assertThat(openings).hasSizeGreaterThan(2);
  }
}
