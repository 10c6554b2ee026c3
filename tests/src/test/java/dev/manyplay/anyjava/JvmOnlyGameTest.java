package dev.manyplay.anyjava;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.FailedRollout;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.Results;
import dev.manyplay.Task;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.state.SnapshotCodec;
import dev.manyplay.learn.Round;
import dev.manyplay.learn.Training;
import dev.manyplay.learn.TrainingResult;
import dev.manyplay.search.Evaluator;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Searcher;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Games that devices cannot run give the results of their twin, which devices can. */
class JvmOnlyGameTest {
  private static final List<Supplier<Game>> TWINS =
      List.of(
          Piles.OnMap::new, Piles.Streamed::new, Piles.InRecord::new, Piles.StreamedPolicy::new);

  private static final Evaluator BY_PARITY =
      leaves -> {
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
          float value = ((Piles) leaves.position(leaf)).stones(1) % 2 == 0 ? 0.75f : 0.25f;
          leaves.setValue(leaf, 0, value);
          leaves.setValue(leaf, 1, 1 - value);
        }
        return CompletableFuture.completedFuture(null);
      };

  private static Engine jvm(int threads) {
    return Engine.builder().devices(Devices.jvm()).hostThreads(threads).open();
  }

  private static void assertTwinsAgree(BiFunction<Engine, Game, Object> work) {
    try (Engine one = jvm(1);
        Engine three = jvm(3)) {
      Object expected = work.apply(one, new Piles.OnArray());
      for (Supplier<Game> twin : TWINS) {
        String name = twin.get().getClass().getName();
        assertThat(work.apply(three, twin.get())).as(name).isEqualTo(expected);
      }
      assertThat(work.apply(one, new Piles.OnMap())).isEqualTo(expected);
    }
  }

  @Test
  void rolloutsAgreeAndTakeThePositionAsItWasSubmitted() {
    assertTwinsAgree(
        (engine, game) -> {
          Game later = Notation.play(game, "2 4");
          Task<Results> task = engine.submit(Batch.of(game, later).rolloutsEach(500).seed(7));
          game.play(0);
          return List.of(task.join().checksum(), engine.rollouts(Batch.of(game)).checksum());
        });
  }

  @Test
  void searchesAgreeAndKeepTheirTrees() {
    assertTwinsAgree(
        (engine, game) -> {
          Searcher searcher = engine.searcher(Strategy.uct().rollouts(400).seed(3));
          SearchResult first = searcher.search(game);
          game.play(first.move());
          searcher.played(first.move());
          SearchResult second = searcher.search(game);
          SearchResult evaluated =
              engine.search(game, Strategy.uct().rollouts(200).evaluator(BY_PARITY));
          return List.of(first.moves(), second.moves(), evaluated.moves());
        });
  }

  @Test
  void matchesAgreeInKernelsAndOnTheHost() {
    assertTwinsAgree(
        (engine, game) ->
            Stream.of(
                    Strategy.gumbel().rollouts(16),
                    Strategy.uct().rollouts(16).evaluator(BY_PARITY))
                .map(one -> Match.of(game, one, Strategy.uct().rollouts(20).rolloutsPerLeaf(2)))
                .map(match -> engine.match(match.games(12).randomMoves(2).keepRecords()))
                .map(result -> List.of(result.standing(), result.records()))
                .toList());
  }

  @Test
  void aJournalResumes(@TempDir Path folder) {
    Match match =
        Match.of(new Piles.OnMap(), Strategy.uct().rollouts(8), Strategy.random())
            .games(8)
            .journal(folder.resolve("journal"));
    try (Engine engine = jvm(2)) {
      MatchResult first = engine.match(match);
      assertThat(engine.match(match).standing()).isEqualTo(first.standing());
    }
  }

  @Test
  void trainingAgreesAndItsNetworkPlays(@TempDir Path folder) {
    try (Engine engine = jvm(2)) {
      TrainingResult result = resumed(engine, new Piles.OnMap(), folder);
      assertThat(checksums(result))
          .isEqualTo(checksums(engine.train(tiny(new Piles.OnArray()).rounds(2)).join()));
      Strategy network = Strategy.gumbel().rollouts(16).network(result.champion());
      assertThat(engine.search(new Piles.OnMap(), network).moves())
          .isEqualTo(engine.search(new Piles.OnArray(), network).moves());
    }
  }

  @Test
  void trainingResumesAGameWhoseMovesRollInside(@TempDir Path folder) {
    try (Engine engine = jvm(2)) {
      assertThat(checksums(resumed(engine, new Piles.Crumbling(), folder)))
          .isEqualTo(checksums(engine.train(tiny(new Piles.Crumbling()).rounds(2)).join()));
    }
  }

  /** Trains two rounds in two calls. */
  private static TrainingResult resumed(Engine engine, Game game, Path folder) {
    Round first = engine.train(tiny(game).folder(folder)).join().rounds().get(0);
    TrainingResult result = engine.train(tiny(game).folder(folder).rounds(2)).join();
    // A round that was played again would have taken another time.
    assertThat(result.rounds().get(0).report(Round.Phase.SELF_PLAY).seconds())
        .isEqualTo(first.report(Round.Phase.SELF_PLAY).seconds());
    return result;
  }

  private static List<Long> checksums(TrainingResult result) {
    return result.rounds().stream().map(Round::checksum).toList();
  }

  private static Training tiny(Game game) {
    return Training.of(game).games(64).simulations(2).width(64).depth(0).batch(128).rounds(1);
  }

  @Test
  void theReportSaysWhyAndADeviceThatWasAskedForRefuses() {
    Batch batch = Batch.of(new Piles.OnMap()).rolloutsEach(10);
    try (Engine engine = jvm(2)) {
      assertThat(engine.rollouts(batch).report().failures())
          .singleElement()
          .matches(why -> why.kind().equals("jvm-only") && why.message().contains("OnMap.piles"));
    }
    Policy insisting = new Policy().with(next -> next.devicesRequired = true);
    try (Engine engine = Engines.open(insisting, TestDevices.jvm())) {
      Strategy uct = Strategy.uct().rollouts(10);
      for (Runnable work :
          List.<Runnable>of(
              () -> engine.rollouts(batch),
              () -> engine.search(new Piles.OnMap(), uct.evaluator(BY_PARITY)),
              () -> engine.match(Match.of(new Piles.OnMap(), uct, uct)),
              () -> Engine.kernelSource(new Piles.OnMap()))) {
        assertThatThrownBy(work::run).isInstanceOf(UnsupportedGameException.class);
      }
    }
  }

  static final class Throwing extends Piles.OnMap {
    @Override
    void take(int pile, int stones) {
      throw new ArithmeticException("no stone moves");
    }
  }

  @Test
  void theRulesOwnExceptionComesBack() {
    try (Engine engine = jvm(2)) {
      assertThatThrownBy(() -> engine.rollouts(Batch.of(new Throwing())))
          .isInstanceOf(ArithmeticException.class)
          .matches(thrown -> FailedRollout.of(thrown).isPresent());
    }
  }

  static final class Counted extends Piles.OnMap {}

  @Test
  void aSnapshotLastsUntilItsPlaceIsPackedAgain() {
    Counted game = new Counted();
    SnapshotCodec codec = SnapshotCodec.of(game);
    int[] words = codec.pack(game);
    int[] kept = new int[words.length];
    codec.keep(words, 0, kept, 0);
    game.play(2);
    for (int i = 0; i < 100; i++) {
      codec.pack(game, words, 0);
    }
    assertThat(codec.held()).isEqualTo(2);
    assertThat(((Piles) codec.unpack(kept, 0)).stones(0)).isEqualTo(4);
    assertThat(((Piles) codec.unpack(words, 0)).stones(0)).isOne();
  }
}
