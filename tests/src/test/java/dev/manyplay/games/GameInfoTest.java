package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.GameInfo;
import dev.manyplay.States;
import dev.manyplay.cli.Coin;
import org.junit.jupiter.api.Test;

class GameInfoTest {
  @Test
  void tellsHiddenInformationAndImplicitChanceFromChanceMoves() {
    assertThat(GameInfo.of(new Hearts()).hasHiddenInformation()).isTrue();
    assertThat(GameInfo.of(new Coin()).hasHiddenInformation()).isFalse();
    assertThat(GameInfo.of(new Coin()).hasImplicitChance()).isTrue();
    assertThat(GameInfo.of(new Pig()).hasImplicitChance()).isFalse();
  }

  @Test
  void namesThePriors() {
    assertThat(GameInfo.of(new Coin()).priorNames()).containsExactly("luck", "table manners");
    assertThat(GameInfo.of(new ConnectFour()).priorNames()).isEmpty();
  }

  @Test
  void estimatesTheSizeOfACopy() {
    assertThat(States.estimateBytes(new ConnectFour())).isBetween(32L, 128L);
    assertThat(States.estimateBytes(new Hex(11))).isGreaterThan(States.estimateBytes(new Coin()));
  }
}
