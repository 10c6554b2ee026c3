package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Pig;
import dev.manyplay.search.TinyGames;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Chance, hidden hands, dice inside moves and failing rules, in whole games on a device. */
class GameParityTest {
  @Tag("long")
  @Test
  void aDevicePlaysEachKindOfGameAsTheJvmDoes() {
    try (Engine jvm = Engines.open(TestDevices.jvm());
        Engine device = Engines.open(TestDevices.require(1).get(0))) {
      for (Game start : List.of(new Pig(), new Hearts(), new TinyGames.Race())) {
        Match match =
            MatchTest.of(start, "uct:sims=20,horizon=12", "gumbel:sims=8").games(16).keepRecords();
        MatchResult expected = jvm.match(match);
        MatchResult found = device.match(match);
        assertThat(found.standing()).isEqualTo(expected.standing());
        assertThat(found.records()).isEqualTo(expected.records());
        assertThat(found.report().failures()).isEmpty();
      }
    }
  }

  @Test
  void rulesThatFailOnADeviceThrowTheirOwnException() {
    try (Engine device = Engines.open(TestDevices.require(1).get(0))) {
      Match throwing =
          MatchTest.of(new TinyGames.Nim(12).trapped(TinyGames.Nim.THROWS), "random", "random");
      assertThatThrownBy(() -> device.match(throwing)).isInstanceOf(TinyGames.Trapped.class);
      Match endless =
          MatchTest.of(new TinyGames.Nim(12).trapped(TinyGames.Nim.HANGS), "random", "random");
      assertThatThrownBy(() -> device.match(endless)).hasMessageContaining("TinyGames.java");
    }
  }
}
