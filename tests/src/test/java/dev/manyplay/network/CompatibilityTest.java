package dev.manyplay.network;

import static dev.manyplay.network.SurveyedGames.positions;
import static dev.manyplay.network.SurveyedGames.survey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.games.Hex;
import dev.manyplay.internal.network.Compatibility;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.network.SurveyedGames.Row;
import dev.manyplay.network.SurveyedGames.SeenRow;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CompatibilityTest {
  private static final Game ROW = new Row();
  private static final Game SEEN_ROW = new SeenRow();

  /** What version 1 wrote for {@link SeenRow}. Network files hold such texts for ever. */
  private static final String STORED =
      "signature 1;fields ply:int cells[]:byte*5;calls 3*5,4 2*5,0;"
          + "probe 3d9def99a6c558e3 65a13c8f4b4ca33b 0*6;"
          + "probe 3d9def99a6c558e3 65a13c8f4b4ca33b 0*6;"
          + "probe cfdedf6caa8c0952 59edf9509d8fbf67 1*2,0*4;"
          + "probe 929d5c4a5d81a72 280252fba9ac0ec 2,1,0,2,0*2;"
          + "probe 9bdb985b7f9ade4d 43a7cdd6f5a24696 3,1*2,0,2,0;"
          + "probe 5692161d100b05e4 a226f2a10a5b17e7 4,2,0,1,2,1;end";

  static class RenamedRow extends Row {}

  static class Refactored extends SeenRow {
    int cache;
  }

  static class Wider extends Row {
    int extra;
  }

  static class OtherMoves extends Row {
    @Override
    public void moves(Moves out) {
      out.add(ply);
    }
  }

  static class OtherValues extends Row {
    @Override
    public void features(int player, Features out) {
      for (byte cell : cells) {
        out.oneOf(cell - 1, 2);
      }
      out.number(ply);
    }
  }

  static class OtherCalls extends Refactored {
    @Override
    public void features(int player, Features out) {
      out.bits(cells[0], 0x7FF);
    }
  }

  private static void assertAccepted(Encoding encoding, Game position) {
    assertThatNoException().isThrownBy(() -> Compatibility.check(encoding, position));
  }

  private static void assertRefused(Encoding encoding, Game position, String... words) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Compatibility.check(encoding, position))
        .withMessageContainingAll(words);
  }

  private static Encoding signed(Encoding e, String signature) {
    return new Encoding(
        e.game(),
        e.players(),
        e.ownFeatures(),
        e.observationWords(),
        e.features(),
        e.moves(),
        e.nodesPerLeaf(),
        e.mostMoves(),
        signature);
  }

  @Test
  void eachGameTakesItsOwnNetworkAndNoOther() {
    List<Game> games =
        List.of(SurveyedGames.FOUR, SurveyedGames.OTHELLO, SurveyedGames.PIG, SurveyedGames.HEARTS);
    for (Game game : games) {
      Encoding encoding = survey(game).encoding();
      assertThat(encoding.signature()).matches("[ -~]{1,4000}");
      for (Game other : games) {
        Game position = positions(other, 1).get(5);
        if (other.getClass() == game.getClass()) {
          assertAccepted(encoding, position);
        } else {
          assertRefused(encoding, position, "was made for " + game.getClass().getName());
        }
      }
    }
  }

  @Test
  void hexOfAnotherSizeIsRefused() {
    Encoding nine = survey(SurveyedGames.HEX).encoding();
    assertAccepted(nine, new Hex(9));
    for (int size : new int[] {8, 10, 11}) {
      assertRefused(nine, new Hex(size), (2 + 6 * size * size) + " inputs, not 488");
    }
  }

  @Test
  void aNewNameOrNewFieldsBehindOwnFeaturesDoNotMatter() {
    assertAccepted(survey(ROW).encoding(), new RenamedRow());
    assertAccepted(survey(SEEN_ROW).encoding(), new Refactored());
  }

  @Test
  void aDifferenceIsNamedInEveryPosition() {
    Encoding derived = survey(ROW).encoding();
    Encoding own = survey(SEEN_ROW).encoding();
    for (int plies : new int[] {0, 2, 5}) {
      assertRefused(derived, after(plies, new Wider()), "fields", "extra:int");
      assertRefused(derived, after(plies, new OtherMoves()), "legal moves differ");
      assertRefused(derived, after(plies, new SeenRow()), "features() of its own");
      assertRefused(own, after(plies, new Row()), "has none");
      assertRefused(own, after(plies, new OtherValues()), "features differ");
      assertRefused(own, after(plies, new OtherCalls()), "other calls", "0x7ff");
    }
  }

  private static Game after(int plies, Game game) {
    IntStream.range(0, plies).forEach(game::play);
    return game;
  }

  @Test
  void aStoredSignatureStillTellsGamesApart() {
    Encoding stored = signed(survey(SEEN_ROW).encoding(), STORED);
    assertAccepted(stored, new SeenRow());
    assertRefused(stored, new OtherValues(), "features differ");
  }

  @Test
  void aDamagedSignatureIsRefused() {
    Encoding encoding = survey(SEEN_ROW).encoding();
    for (int length = 0; length < STORED.length(); length++) {
      assertRefused(signed(encoding, STORED.substring(0, length)), SEEN_ROW, "damaged");
    }
    assertRefused(signed(encoding, STORED.replace("ure 1", "ure 2")), SEEN_ROW, "version 2");
    assertRefused(signed(encoding, STORED.replace("*5,", "*2000000000,")), SEEN_ROW, "damaged");
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 1_000; i++) {
      char[] text = STORED.toCharArray();
      text[random.nextInt(text.length)] = "09f*,; -x".charAt(random.nextInt(9));
      try {
        Compatibility.check(signed(encoding, new String(text)), SEEN_ROW);
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageStartingWith("the network");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(700);
  }
}
