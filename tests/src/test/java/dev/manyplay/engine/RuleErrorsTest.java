package dev.manyplay.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.FailedRollout;
import dev.manyplay.arena.Match;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault on any device comes back as the real exception of the lowest failing rollout. */
@Tag(TestDevices.TAG)
class RuleErrorsTest {
  private static final long SEED = 77;
  private static final int ODDS = 3000;

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void everyKindOfFault(Adapter device) {
    try (Engine engine = Engines.open(device)) {
      check(engine, Minefield.INDEX, ArrayIndexOutOfBoundsException.class, "length 3");
      check(engine, Minefield.DIVISION, ArithmeticException.class, "by zero");
      check(engine, Minefield.OWN_THROW, Minefield.Boom.class, "a mine at ply 2");
      check(engine, Minefield.TOO_MANY_MOVES, IllegalStateException.class, "maxMoves = 3");
      check(engine, Minefield.BAD_SCORE, IllegalStateException.class, "1.5");
      check(engine, Minefield.TOO_LONG, IllegalStateException.class, "maxPlies = 6");
      TestDevices.skipOnLlvmpipe(device);
      check(engine, Minefield.ENDLESS, RuntimeException.class, "Minefield.java:");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLowestOfManyFaultsOverSeveralDevices(boolean roundRobin) {
    Policy policy = new Policy().with(next -> next.roundRobin = roundRobin);
    try (Engine engine =
        Engines.open(policy, FakeDevice.gpu("a"), FakeDevice.cpu("b"), FakeDevice.gpu("c"))) {
      for (int i = 0; i < 20; i++) {
        check(engine, Minefield.OWN_THROW, Minefield.Boom.class, "a mine");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void aGameThatAlwaysThrowsDoesNotFailTheSelfTest(Adapter device) {
    try (Engine engine = Engines.open(device)) {
      Minefield doomed = new Minefield(Minefield.INDEX, 1);
      assertThat(engine.prepare(doomed).join().failures()).isEmpty();
      Throwable thrown = catchThrowable(() -> engine.rollouts(Batch.of(doomed)));
      assertThat(FailedRollout.of(thrown).orElseThrow().rollout()).isZero();
    }
  }

  @Test
  void anExceptionKeepsItsDetailsOnceTheJvmHasStoppedFillingThemIn() {
    Minefield doomed = new Minefield(Minefield.INDEX, 1);
    Simulator simulator = new Simulator(new Minefield(Minefield.INDEX, 1));
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(1))
        .until(
            () ->
                IntStream.range(0, 10_000)
                    .mapToObj(i -> catchThrowable(() -> simulator.playOut(Simulator.NO_HORIZON)))
                    .anyMatch(thrown -> thrown.getStackTrace().length == 0));
    try (Engine engine = Engine.open(Devices.jvm())) {
      Strategy player = Strategy.uct().rollouts(50);
      for (Throwable thrown :
          List.of(
              catchThrowable(() -> engine.rollouts(Batch.of(doomed))),
              catchThrowable(() -> engine.match(Match.of(doomed, player, player).games(2))))) {
        assertThat(thrown)
            .isInstanceOf(ArrayIndexOutOfBoundsException.class)
            .hasMessageContaining("length 3");
        assertThat(thrown.getStackTrace()[0].getFileName()).isEqualTo("Minefield.java");
        assertThat(thrown.getSuppressed()).hasSize(1);
      }
    }
  }

  @Test
  void theNoteIsEnoughToPlayTheRolloutAgain() {
    Minefield mined = new Minefield(Minefield.OWN_THROW, ODDS);
    Batch batch = Batch.of(mined).keys(-5).seed(SEED).firstRollout(1000).rolloutsEach(100_000);
    try (Engine engine = Engines.open(FakeDevice.gpu("gpu"))) {
      Throwable thrown = catchThrowable(() -> engine.submit(batch).join());
      assertThat(thrown).isInstanceOf(CompletionException.class);
      FailedRollout note = FailedRollout.of(thrown.getCause()).orElseThrow();
      Batch again = Batch.of(mined).keys(note.key()).seed(note.seed());
      assertThatThrownBy(() -> engine.rollouts(again.firstRollout(note.rollout())))
          .isInstanceOf(Minefield.Boom.class);
      long before = note.rollout() - 1000;
      assertThat(engine.rollouts(batch.rolloutsEach(before)).plies(0)).isEqualTo(4 * before);
    }
  }

  private static void check(Engine engine, int mine, Class<?> type, String message) {
    Minefield safe = new Minefield(Minefield.SAFE, 1);
    Batch batch =
        Batch.of(safe, safe, new Minefield(mine, ODDS), new Minefield(Minefield.DIVISION, 2))
            .seed(SEED)
            .rolloutsEach(20_000);
    Throwable thrown = catchThrowable(() -> engine.rollouts(batch));
    assertThat(thrown).isInstanceOf(type).hasMessageContaining(message);
    FailedRollout note = FailedRollout.of(thrown).orElseThrow();
    assertThat(note.position()).isEqualTo(2);
    assertThat(note.seed()).isEqualTo(SEED);
    assertThat(note.rollout()).isEqualTo(firstStruck());
    assertThat(engine.rollouts(Batch.of(safe)).report().failures()).isEmpty();
  }

  /** Finds the rollout without an engine. */
  private static long firstStruck() {
    for (long rollout = 0; ; rollout++) {
      Simulator simulator = new Simulator(new Minefield(Minefield.OWN_THROW, ODDS));
      simulator.random.family(SEED, 2);
      simulator.random.start(rollout);
      try {
        simulator.playOut(Simulator.NO_HORIZON);
      } catch (Minefield.Boom e) {
        return rollout;
      }
    }
  }
}
