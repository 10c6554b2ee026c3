package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.Report;
import dev.manyplay.Task;
import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Pig;
import dev.manyplay.search.EvaluatorTest;
import dev.manyplay.search.Strategy;
import dev.manyplay.search.TinyGames;
import dev.manyplay.search.TinyGames.Nim;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.TestDevices;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class MatchTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  static Match of(Game start, String challenger, String champion) {
    return Match.of(start, Strategy.parse(challenger), Strategy.parse(champion));
  }

  @Test
  void promotesTheStrongerAndRejectsTheWeaker() {
    assertThat(verdict(of(new ConnectFour(), "uct:sims=200", "uct:sims=20")))
        .isEqualTo(Verdict.PROMOTE);
    assertThat(verdict(of(new ConnectFour(), "random", "gumbel:sims=32")))
        .isEqualTo(Verdict.REJECT);
    assertThat(verdict(of(new ConnectFour(), "uct:sims=30,leaf=16", "uct:sims=30")))
        .isEqualTo(Verdict.PROMOTE);
    assertThat(verdict(of(new ConnectFour(), "uct:sims=200,c=0", "uct:sims=200")))
        .isEqualTo(Verdict.REJECT);
    assertThat(verdict(of(new Pig(), "uct:sims=100,horizon=4", "random")))
        .isEqualTo(Verdict.PROMOTE);
    assertThat(verdict(of(new Hearts(), "uct:sims=50", "random"))).isEqualTo(Verdict.PROMOTE);
  }

  @Test
  void aMatchInTheBackgroundIsTheSameAndCanBeCancelled() throws Exception {
    Match match = of(new ConnectFour(), "uct:sims=10", "random").games(40);
    Task<MatchResult> task = ENGINE.submit(match);
    assertThat(task.get().standing()).isEqualTo(ENGINE.match(match).standing());
    assertThat(task.timeline()).isNotEmpty();

    try (Engine engine = Engines.open(TestDevices.jvm())) {
      Task<MatchResult> endless = engine.submit(match.games(1 << 30));
      while (endless.progress() == 0 && !endless.isDone()) {
        Thread.sleep(5);
      }
      assertThat(endless.progress()).isStrictlyBetween(0.0, 1.0);
      assertThat(endless.cancel(true)).isTrue();
      assertThat(engine.match(match).standing()).isEqualTo(task.get().standing());
    }
  }

  private static Verdict verdict(Match match) {
    return ENGINE.match(match.games(100)).standing().verdict();
  }

  @Test
  void equalPlayersOfFourSeatsScoreOneHalf() {
    Standing standing = ENGINE.match(of(new Hearts(), "random", "random").games(4001)).standing();
    assertThat(standing.games()).isEqualTo(4001);
    assertThat(standing.rounds()).hasSize(9);
    assertThat(standing.rounds().stream().mapToLong(count -> count).sum()).isEqualTo(1000);
    assertThat(standing.elo().score()).isBetween(0.475, 0.525);
  }

  @Test
  void priorsChangeHowAPlayerPlays() {
    Match plain = of(new Clans(), "uct:sims=8,horizon=8", "random").games(4).horizon(24);
    Match bold =
        of(new Clans(), "uct:sims=8,horizon=8,priors=9/0/0/0/0/0", "random").games(4).horizon(24);
    assertThat(ENGINE.match(bold).standing().checksum())
        .isNotEqualTo(ENGINE.match(plain).standing().checksum());
  }

  @Test
  void aRoundSharesItsOpeningAndRotatesTheSeats() {
    List<GameRecord> records =
        ENGINE
            .match(of(new ConnectFour(), "random", "random").randomMoves(4).games(20).keepRecords())
            .records();
    for (int game = 0; game < 20; game += 2) {
      assertThat(records.get(game + 1).moves())
          .startsWith(records.get(game).moves().substring(0, 7));
      assertThat(records.get(game).challengerSeat()).isZero();
      assertThat(records.get(game + 1).challengerSeat()).isOne();
    }
    assertThat(records.stream().map(record -> record.moves().substring(0, 7)).distinct())
        .hasSizeGreaterThan(8);
  }

  @Test
  void recordsReplayToTheirResults() {
    for (Game start : List.of(new ConnectFour(), new Pig(), new Hearts(), new TinyGames.Race())) {
      MatchResult result =
          ENGINE.match(of(start, "gumbel:sims=4", "random").games(12).keepRecords());
      assertThat(result.records()).hasSize(12);
      for (GameRecord record : result.records()) {
        Game end = Notation.play(start, record.moves());
        assertThat(end.isOver()).isTrue();
        assertThat(
                (int)
                    Math.signum(end.score(record.challengerSeat()) - end.score(record.rivalSeat())))
            .isEqualTo((int) (2 * record.result()) - 1);
      }
    }
  }

  @Test
  void aTestStopsAtTheFirstRoundThatDecidesIt() {
    Sprt test = Sprt.of(Sprt.Model.LOGISTIC, 0, 30);
    Match match = of(new ConnectFour(), "uct:sims=40", "uct:sims=20").sprt(test);
    List<Standing> progress = new ArrayList<>();
    Standing standing = ENGINE.match(match.games(1_000_000).onProgress(progress::add)).standing();
    assertThat(standing.verdict()).isEqualTo(Verdict.PROMOTE);
    assertThat(standing.llr().getAsDouble()).isGreaterThanOrEqualTo(test.upperBound());
    assertThat(progress).endsWith(standing);

    int games = (int) standing.games();
    assertThat(ENGINE.match(match.games(games)).standing()).isEqualTo(standing);
    assertThat(ENGINE.match(match.games(games - 2)).standing().verdict())
        .isEqualTo(Verdict.UNDECIDED);
  }

  @Test
  void mergesTheLeavesOfGamesInFlightWithoutChangingAGame() {
    AtomicInteger widest = new AtomicInteger();
    Strategy knowing =
        Strategy.parse("uct:sims=12,width=1,depth=1")
            .evaluator(
                leaves -> {
                  widest.accumulateAndGet(leaves.size(), Math::max);
                  return CompletableFuture.runAsync(
                      () -> EvaluatorTest.perfectNim(leaves),
                      CompletableFuture.delayedExecutor(200, TimeUnit.MICROSECONDS));
                });
    Match match = Match.of(new Nim(30), knowing, Strategy.parse("uct:sims=10")).games(32);
    Standing alone = ENGINE.match(match.gamesInFlight(1)).standing();
    assertThat(widest).hasValue(1);
    MatchResult together = ENGINE.match(match);
    assertThat(widest).hasValueGreaterThan(4);
    assertThat(together.standing()).isEqualTo(alone);
    assertThat(together.wholeGamesOnDevices()).isFalse();
    assertThat(alone.verdict()).isEqualTo(Verdict.PROMOTE);
  }

  @Test
  void batchedAndTimedPlayersPlayOnTheHost() {
    Match batched = of(new ConnectFour(), "uct:rollouts=400,width=16", "random").games(16);
    Standing alone = ENGINE.match(batched.gamesInFlight(1)).standing();
    assertThat(ENGINE.match(batched.gamesInFlight(8)).standing()).isEqualTo(alone);
    assertThat(alone.wins()).isGreaterThan(13);

    MatchResult timed = ENGINE.match(of(new ConnectFour(), "uct:time=5ms", "random").games(4));
    assertThat(timed.standing().games()).isEqualTo(4);
    assertThat(timed.wholeGamesOnDevices()).isFalse();
  }

  @Test
  void aSequentialPlayerBesideAHostedOneIsReportedOnTheJvm() {
    Match match = of(new ConnectFour(), "uct:rollouts=64,width=16", "uct:sims=500").games(2);
    try (Engine engine = Engines.open(FakeDevice.gpu("gpu"))) {
      MatchResult result = engine.match(match);
      assertThat(result.report().devices())
          .extracting(Report.Share::id)
          .containsExactly("gpu", "jvm");
      assertThat(result.report().devices().get(1).work())
          .isBetween(2 * 500L, result.standing().simulations());
    }
  }

  @Test
  void throwsTheRulesExceptionFromTheLowestGameThatCounts() {
    Match match = of(new Nim(12).trapped(Nim.THROWS), "random", "random").seed(2);
    Throwable thrown = catchThrowable(() -> ENGINE.match(match));
    assertThat(thrown).isInstanceOf(TinyGames.Trapped.class);
    int game = Integer.parseInt(thrown.getSuppressed()[0].getMessage().split(" ", -1)[2]);
    assertThat(ENGINE.match(match.games(game)).standing().games()).isEqualTo(game);
    assertThatThrownBy(() -> ENGINE.match(match.games(game + 1)))
        .isInstanceOf(TinyGames.Trapped.class);
  }

  @Test
  void endlessRulesEndInAnError() {
    for (String player : List.of("uct:sims=50", "uct:sims=50,width=4")) {
      assertThatThrownBy(
              () -> ENGINE.match(of(new Nim(30).trapped(Nim.HANGS), player, "random").games(8)))
          .hasMessageContaining("TinyGames.java");
    }
  }

  @Test
  void refusesWhatCannotBeAMatch() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ENGINE.match(of(new TinyGames.Bet(), "random", "random").games(3)))
        .withMessageContaining("must be even");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ENGINE.match(of(new Nim(0), "random", "random")))
        .withMessageContaining("already over");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                ENGINE.match(
                    Match.of(List.of(new Nim(5), new Pig()), Strategy.random(), Strategy.random())))
        .withMessageContaining("opening 1 differs");
  }
}
