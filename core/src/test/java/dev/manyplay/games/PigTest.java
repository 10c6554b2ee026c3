package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import org.junit.jupiter.api.Test;

class PigTest {
  @Test
  void holdingBanksAndAOneLosesTheTurn() {
    Pig pig = Notation.play(new Pig(), "roll 4 roll 6 hold roll 5 roll 1 roll 2");
    assertThat(pig).hasToString("player 0: 10 + 2 this turn\nplayer 1: 0");
    assertThat(Notation.legalMoves(pig)).containsExactly("roll", "hold");
    assertThat(pig.score(0)).isEqualTo(0.55f);
  }

  @Test
  void theDieIsChance() {
    Pig pig = Notation.play(new Pig(), "roll");
    assertThat(pig.player()).isEqualTo(Game.CHANCE);
    assertThat(Notation.legalMoves(pig)).containsExactly("1", "2", "3", "4", "5", "6");
  }

  @Test
  void reachingAHundredWinsAtOnce() {
    Pig pig = Notation.play(new Pig(), "hold " + "roll 6 ".repeat(16));
    assertThat(Notation.play(pig, "roll 3").isOver()).isFalse();
    Pig won = Notation.play(pig, "roll 4");
    assertThat(won.isOver()).isTrue();
    assertThat(new float[] {won.score(0), won.score(1)}).containsExactly(0, 1);
  }
}
