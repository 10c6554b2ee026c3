package dev.manyplay.search;

import static dev.manyplay.search.SearchTest.essence;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.search.TinyGames.Nim;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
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
