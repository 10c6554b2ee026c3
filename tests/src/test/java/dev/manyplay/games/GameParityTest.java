package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Results;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.testing.RandomMoves;
import dev.manyplay.testing.TestDevices;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every device gives the released results of every game. These checksums never change. */
class GameParityTest {
  private static final float[][] MIXED = {
    {1, 0, 0, 0, -1, 0}, {0, 1, 0, 0, 0, 0}, {-1, 0, 1, 1, 0, 0}, {0, 0, 0, 0, 0.5f, 30}
  };

  /** The checksums are of whole playouts, and of those with a horizon. */
  private record Released(Game start, String whole, String horizon) {
    @Override
    public String toString() {
      return start.getClass().getSimpleName();
    }
  }

  static Stream<Arguments> gamesOnDevices() {
    return Stream.of(
            new Released(new Pig(), "1f07399d659a9f06", "2a31bbd257274d25"),
            new Released(new Hex(), "2136d942c45280aa", "7e48078adb023969"),
            new Released(new Yinsh(), "9dd5e84174d52dac", "8d769d2594bfde09"),
            new Released(new Hearts(), "cf3d5b92ecb3a34c", "bbf4ca48c36bc958"),
            new Released(new Clans(), "9d4028ecb4a5b11d", "83f1a23e878e14bb"))
        .flatMap(game -> TestDevices.eachKind().map(device -> Arguments.of(game, device)));
  }

  @Tag(TestDevices.TAG)
  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("gamesOnDevices")
  void givesTheReleasedResults(Released game, Adapter device) {
    Game start = game.start;
    Batch batch =
        Batch.of(start, after(start, 20), after(start, 55), after(start, 75))
            .rolloutsEach(501)
            .seed(7)
            .observer(1);
    if (start instanceof Clans) {
      batch = batch.priors(new float[][][] {MIXED, new float[4][6], MIXED, MIXED});
    }
    try (Engine engine = TestEngines.on(device)) {
      Results whole = engine.rollouts(batch);
      Results horizon = engine.rollouts(batch.horizon(13));
      assertThat(whole.report().failures()).isEmpty();
      assertThat(horizon.report().failures()).isEmpty();
      assertThat(
              Stream.of(whole, horizon)
                  .map(results -> String.format(Locale.ROOT, "%016x", results.checksum())))
          .containsExactly(game.whole, game.horizon);
      if (device.facts().backend().equals("tornado") && start instanceof Clans) {
        assertThat(whole.report().devices().get(0).compiler()).isEqualTo("tornadovm");
      }
    }
  }

  private static Game after(Game start, int plies) {
    return RandomMoves.after(start, plies, new Random(plies));
  }

  @Test
  void hexHasTheKnownRatesOfUniformPlay() {
    try (Engine engine = Engine.open(Devices.jvm())) {
      Results results = engine.rollouts(Batch.of(new Hex()).rolloutsEach(200_000));
      assertThat(results.wins(0, 0) / 200_000.0).isCloseTo(0.5231, within(0.005));
      assertThat(results.draws(0)).isZero();
      assertThat(results.plies(0) / 200_000.0).isCloseTo(107.51, within(0.12));
    }
  }

  @Test
  void pigHasTheWinRateThatItsRulesImply() {
    try (Engine engine = Engine.open(Devices.jvm())) {
      Results results = engine.rollouts(Batch.of(new Pig()).rolloutsEach(200_000));
      assertThat(results.meanScore(0, 0)).isCloseTo(firstPlayersChanceAtPig(), within(0.004));
    }
  }

  /** The players never affect each other, so the first wins by needing no more turns. */
  private static double firstPlayersChanceAtPig() {
    double[] banked = new double[100];
    banked[0] = 1;
    double otherStillPlaying = 1;
    double chance = 0;
    for (int turn = 0; turn < 300; turn++) {
      double[] next = new double[100];
      double finishing = 0;
      for (int bank = 0; bank < 100; bank++) {
        double[] reached = new double[100];
        reached[bank] = banked[bank];
        for (int total = bank; total < 100; total++) {
          next[total] += reached[total] / 2;
          next[bank] += reached[total] / 12;
          for (int face = 2; face <= 6; face++) {
            if (total + face < 100) {
              reached[total + face] += reached[total] / 12;
            } else {
              finishing += reached[total] / 12;
            }
          }
        }
      }
      chance += finishing * otherStillPlaying;
      otherStillPlaying -= finishing;
      banked = next;
    }
    return chance;
  }
}
