package dev.manyplay.search;

import static dev.manyplay.search.SearchTest.essence;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Notation;
import dev.manyplay.Rules;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.state.DeferredCopy;
import dev.manyplay.search.TinyGames.Nim;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class SearcherTest {
  private static final Strategy UCT = Strategy.uct().rollouts(5000);
  private static final Strategy ENDLESS = Strategy.uct().time(Duration.ofHours(1));

  private final FakeDevice device = FakeDevice.cpu("fake:0");
  private final Engine engine = Engines.open(device);

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void keepsTheSubtreeOfTheMovesPlayed() {
    Searcher searcher = engine.searcher(UCT);
    Game position = new ConnectFour();
    SearchResult first = searcher.search(position);
    position.play(first.move());
    searcher.played(first.move());

    SearchResult second = searcher.search(position);
    assertThat(second.reusedVisits()).isEqualTo(first.moves().get(0).visits());
    assertThat(second.moves())
        .extracting(SearchResult.Move::move)
        .doesNotHaveDuplicates()
        .hasSize(7);
    assertThat(second.rollouts()).isEqualTo(5000);
    assertThat(searcher.search(position).reusedVisits()).isGreaterThan(second.reusedVisits());
  }

  @Test
  void startsAfreshWhereTheMovesDoNotLeadToThePosition() {
    Searcher searcher = engine.searcher(UCT);
    searcher.search(new ConnectFour());
    searcher.played(Notation.parse(new ConnectFour(), "4"));
    Game elsewhere = Notation.play(new ConnectFour(), "3");
    SearchResult result = searcher.search(elsewhere);
    assertThat(result.reusedVisits()).isZero();
    assertThat(essence(result)).isEqualTo(essence(engine.search(elsewhere, UCT)));

    searcher.played(99);
    assertThat(searcher.search(new Nim(7)).move()).isEqualTo(3);
  }

  @Test
  void followsAProofToTheEndOfTheGame() {
    Searcher searcher = engine.searcher(Strategy.uct().rollouts(1_000_000));
    Nim position = new Nim(13);
    while (!position.isOver()) {
      SearchResult result = searcher.search(position);
      assertThat(result.value()).isEqualTo(1 - position.player());
      assertThat(result.moves()).hasSize(Math.min(3, position.stones));
      position.play(result.move());
      searcher.played(result.move());
    }
    assertThat(position.score(0)).isEqualTo(1);
  }

  @Test
  void aStoppedSearchIsRepeatedByItsCountOfRollouts() throws Exception {
    Searcher searcher = engine.searcher(ENDLESS);
    Game position = new ConnectFour();
    CompletableFuture<SearchResult> running = searcher.start(position);
    position.play(0);
    await().atMost(Duration.ofMinutes(1)).until(() -> device.executes.get() > 40);
    searcher.stop();
    SearchResult stopped = running.get(1, TimeUnit.MINUTES);

    try (Engine other = Engines.open(TestDevices.jvm())) {
      assertThat(essence(other.search(new ConnectFour(), ENDLESS.rollouts(stopped.rollouts()))))
          .isEqualTo(essence(stopped));
    }
  }

  @Test
  void aTimedSearchIsRepeatedByItsCountOfRollouts() {
    engine.search(new ConnectFour(), UCT);
    for (int millis = 1; millis < 40; millis += 6) {
      SearchResult timed = engine.search(new ConnectFour(), UCT.time(Duration.ofMillis(millis)));
      assertThat(timed.moves()).hasSize(7);
      if (timed.rollouts() > 0) {
        assertThat(essence(engine.search(new ConnectFour(), UCT.rollouts(timed.rollouts()))))
            .isEqualTo(essence(timed));
      }
    }
  }

  @Test
  void aTimedSearchReturnsALegalMoveThoughItsLeavesNeverDo() {
    Strategy silent = UCT.time(Duration.ofMillis(5)).evaluator(leaves -> new CompletableFuture<>());
    SearchResult result = engine.search(new ConnectFour(), silent);
    assertThat(result.rollouts()).isZero();
    assertThat(result.move()).isBetween(0, 6);
  }

  @Test
  void aBudgetHoldsForOneCall() {
    Searcher searcher = engine.searcher(UCT);
    Budget both = Budget.of(Duration.ofHours(1), 300);
    assertThat(essence(searcher.start(new ConnectFour(), both).join()))
        .isEqualTo(essence(engine.search(new ConnectFour(), UCT.rollouts(300))));
    assertThat(searcher.search(new ConnectFour()).rollouts()).isEqualTo(5000);
    Budget brief = Budget.of(Duration.ofMillis(3), 1L << 35);
    assertThat(searcher.search(new ConnectFour(), brief).rollouts()).isLessThan(1L << 35);
    assertThat(engine.searcher(ENDLESS).search(new ConnectFour(), Budget.ofRollouts(9)).rollouts())
        .isEqualTo(9);

    Searcher gumbel = engine.searcher(Strategy.gumbel().rollouts(10));
    assertThat(gumbel.search(new ConnectFour(), both).rollouts()).isEqualTo(300);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> gumbel.search(new ConnectFour(), Budget.ofTime(Duration.ofMillis(1))))
        .withMessageContaining("known number of rollouts");
    assertThatIllegalArgumentException().isThrownBy(() -> Budget.ofRollouts(0));
    assertThatIllegalArgumentException().isThrownBy(() -> Budget.of(Duration.ZERO, 1));
  }

  @Test
  void theNextSearchKeepsWhatWasPondered() {
    Searcher searcher = engine.searcher(UCT);
    Game position = new ConnectFour();
    searcher.ponder(position).join();
    SearchResult pondered = engine.search(position, UCT.rollouts(50_000));
    position.play(pondered.move());
    searcher.played(pondered.move());
    assertThat(searcher.search(position).reusedVisits())
        .isEqualTo(pondered.moves().get(0).visits());
  }

  @Test
  void ponderingYieldsAtOnceAndNeverLosesTheTree() {
    Searcher searcher = engine.searcher(ENDLESS);
    Budget budget = Budget.ofRollouts(500);
    for (int round = 0; round < 20; round++) {
      Game position = new ConnectFour();
      List<Integer> line = searcher.search(position, budget).line();
      position.play(line.get(0));
      searcher.played(line.get(0));
      CompletableFuture<Void> pondering = searcher.ponder(position);
      position.play(line.get(1));
      searcher.played(line.get(1));
      assertThat(searcher.search(position, budget).reusedVisits()).isPositive();
      pondering.join();
    }
    assertThat(searcher.ponder(new TinyGames.Guess(1))).isCompleted();
    assertThat(searcher.ponder(new Nim(0))).isCompleted();
  }

  @Test
  void everyMoveHasItsLine() {
    Searcher searcher = engine.searcher(Strategy.uct().rollouts(100_000));
    assertThat(searcher.lines()).isEmpty();
    SearchResult result = searcher.search(new Nim(8));
    assertThat(searcher.lines()).hasSize(3).first().isEqualTo(result.line());
    for (int i = 0; i < 3; i++) {
      int take = result.moves().get(i).move();
      assertThat(searcher.lines().get(i)).startsWith(take, 4 - take);
    }
  }

  /** No other test may copy this game, since only a class's first copy is deferred. */
  @Rules(players = 2, maxMoves = 2, maxPlies = 1)
  static final class Doors implements Game {
    static final int[] PRIZES = {0, 1};
    final int[] prizes = PRIZES;
    final int[] behind = {0, 0};
    int chosen = -1;

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      out.add(0);
      out.add(1);
    }

    @Override
    public void play(int door) {
      chosen = door;
    }

    @Override
    public boolean isOver() {
      return chosen >= 0;
    }

    @Override
    public float score(int player) {
      return player == 0 && prizes == PRIZES ? (float) prizes[behind[chosen]] : 0;
    }
  }

  @Test
  void theFirstCopyOfAGameIsOfTheMomentOfTheCall() {
    Doors doors = new Doors();
    doors.behind[1] = 1;
    DeferredCopy<Doors> deferred = new DeferredCopy<>(doors);
    doors.behind[1] = 0;
    doors.play(0);
    Doors copy = deferred.finish();
    assertThat(copy.prizes).isSameAs(Doors.PRIZES);
    assertThat(doors.behind).containsOnly(0);
    SearchResult result = engine.search(copy, UCT);
    assertThat(result.move()).isEqualTo(1);
    assertThat(result.value()).isEqualTo(1);
  }

  @Test
  void cancellingFreesTheSearcher() {
    Searcher searcher = engine.searcher(ENDLESS);
    CompletableFuture<SearchResult> running = searcher.start(new ConnectFour());
    await().atMost(Duration.ofMinutes(1)).until(() -> device.executes.get() > 5);
    assertThat(running.cancel(true)).isTrue();
    assertThat(searcher.search(new Nim(6)).move()).isEqualTo(2);
  }

  @Test
  void closingTheEngineCancelsItsSearches() {
    Searcher searcher = engine.searcher(ENDLESS);
    CompletableFuture<SearchResult> running = searcher.start(new ConnectFour());
    engine.close();
    assertThat(running).isCompletedExceptionally();
    assertThatIllegalStateException().isThrownBy(() -> searcher.search(new ConnectFour()));
  }
}
