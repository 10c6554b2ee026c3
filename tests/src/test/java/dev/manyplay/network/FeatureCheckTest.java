package dev.manyplay.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.GameCheck;
import dev.manyplay.network.SurveyedGames.Row;
import dev.manyplay.network.SurveyedGames.SeenRow;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FeatureCheckTest {
  static class UsesAStream extends Row {
    @Override
    public void features(int player, Features out) {
      out.flag(IntStream.of(1, 2).sum() == ply);
    }
  }

  static class Changes extends Row {
    int looks;

    @Override
    public void features(int player, Features out) {
      out.flag(looks++ > 0);
    }
  }

  static class RotatedOnTheJvm extends GameSurveyTest.Rotated {
    @Override
    public boolean isOver() {
      return IntStream.of(1).anyMatch(unused -> super.isOver());
    }
  }

  static class OutOfRange extends Row {
    @Override
    public void features(int player, Features out) {
      out.oneOf(ply, 4);
    }
  }

  static class Endless extends Row {
    @Override
    public void features(int player, Features out) {
      while (cells[0] != 9) {
        out.flag(true);
      }
    }
  }

  private static GameCheck check(Game game) {
    return GameCheck.run(
        Batch.of(game).rolloutsEach(50), () -> Engine.builder().devices(Devices.jvm()));
  }

  private static void assertProblem(Game game, String... words) {
    assertThat(check(game).problems()).first().asString().contains(words);
  }

  @Test
  void featuresThatDevicesCannotRunKeepAGameOnTheJvm() {
    assertThat(check(new UsesAStream()).jvmOnly())
        .first()
        .asString()
        .contains("features", "IntStream");
  }

  @Test
  void faultsOfFeaturesAreFound() {
    assertProblem(new Changes(), "features() changes the state", "looks");
    assertProblem(new OutOfRange(), "oneOf(4, 4)", "FeatureCheckTest.java");
    assertProblem(new Endless(), "loop", "FeatureCheckTest.java");
    assertProblem(new GameSurveyTest.Fickle(), "same calls");
  }

  @Test
  void aSymmetryMustHoldFromTheStartOnly() {
    assertProblem(new GameSurveyTest.Rotated(), "symmetry 1 does not hold");
    assertProblem(new RotatedOnTheJvm(), "symmetry 1 does not hold");
    for (int plies : new int[] {0, 1, 5}) {
      Game game = new SeenRow();
      IntStream.range(0, plies).forEach(game::play);
      GameCheck check = check(game);
      assertThat(check.problems()).isEmpty();
      assertThat(check.warnings())
          .filteredOn(text -> text.contains("symmetr"))
          .hasSize(plies == 1 ? 1 : 0);
    }
  }
}
