package dev.manyplay.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Notation;
import dev.manyplay.Task;
import dev.manyplay.games.ConnectFour;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainingTest {
  private static final Training TINY =
      Training.of(new ConnectFour()).games(64).simulations(2).width(64).depth(0).batch(128);

  @Test
  void aCancelledRunLeavesAFolderThatGoesOnToTheSameChampion(@TempDir Path folder)
      throws InterruptedException, IOException {
    CountDownLatch twoRounds = new CountDownLatch(2);
    try (Engine engine = Engine.open(Devices.jvm())) {
      Task<TrainingResult> task =
          engine.train(TINY.rounds(1000).folder(folder).onRound(round -> twoRounds.countDown()));
      assertThat(twoRounds.await(2, TimeUnit.MINUTES)).isTrue();
      assertThat(task.progress()).isBetween(0.0019, 0.5);
      assertThat(task.cancel(true)).isTrue();
    }
    try (Engine engine = Engine.open(Devices.jvm())) {
      List<Round> told = new CopyOnWriteArrayList<>();
      TrainingResult timed =
          engine.train(TINY.time(Duration.ofMillis(1)).folder(folder).onRound(told::add)).join();
      int rounds = timed.rounds().size();
      assertThat(rounds).isGreaterThan(2);
      assertThat(told).usingRecursiveComparison().isEqualTo(timed.rounds());
      assertThat(told).filteredOn(Round::resumed).isEqualTo(told.subList(0, rounds - 1));

      TrainingResult unbroken = engine.train(TINY.rounds(rounds)).join();
      assertThat(checksums(timed)).isEqualTo(checksums(unbroken)).doesNotHaveDuplicates();
      assertThat(Network.load(folder.resolve("champion.safetensors")).checksum())
          .isEqualTo(timed.champion().checksum())
          .isEqualTo(unbroken.champion().checksum());
    }
  }

  @Test
  void aListenersExceptionEndsTheRun() {
    RuntimeException enough = new IllegalStateException("enough");
    try (Engine engine = Engine.open(Devices.jvm())) {
      Task<TrainingResult> task =
          engine.train(
              TINY.onRound(
                  round -> {
                    throw enough;
                  }));
      assertThatThrownBy(task::join).cause().isSameAs(enough);
    }
  }

  @Test
  void settingsOutOfRangeAreRefusedAtOnce() {
    assertRefused(training -> training.games(100), "games must be a multiple of 64, not 100");
    assertRefused(training -> training.games((1 << 20) + 64), "from 64 to 1048576");
    assertRefused(training -> training.width(1088), "the width must be from 64 to 1024");
    assertRefused(training -> training.batch(16_448), "the batch must be from 64 to 16384");
    assertRefused(training -> training.batch(0), "the batch must be from 64");
    assertRefused(training -> training.simulations(1), "simulations must be from 2 to 1024");
    assertRefused(training -> training.depth(-1), "the depth must be from 0 to 32");
    assertRefused(training -> training.rounds(0), "rounds must be from 1");
    assertRefused(training -> training.time(Duration.ZERO), "the time must be from 1 ms");
    assertRefused(
        training -> Training.of(Notation.play(new ConnectFour(), "1212121")), "the game is over");
    assertThat(TINY.laptop().toString())
        .contains("games: 2048, simulations: 2, width: 128, depth: 2, batch: 512");
  }

  private static void assertRefused(UnaryOperator<Training> change, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> change.apply(TINY))
        .withMessageContaining(message);
  }

  private static List<Long> checksums(TrainingResult result) {
    return result.rounds().stream().map(Round::checksum).toList();
  }
}
