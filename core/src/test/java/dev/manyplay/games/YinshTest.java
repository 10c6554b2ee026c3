package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.manyplay.Notation;
import dev.manyplay.internal.game.Simulator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class YinshTest {
  /** White on F6 and the A column; black on the K column and J5. */
  private static final String RINGS = "F6 K7 A2 K8 A3 K9 A4 K10 A5 J5";

  private static Yinsh position(int rows, String rings, String white, String black) {
    Yinsh game = Notation.play(new Yinsh(rows), rings);
    for (int point = 0; point < 256; point++) {
      String name = " " + YinshBoard.name(point) + " ";
      if ((" " + white + " " + black + " ").contains(name)) {
        game.putMarker(point, (" " + white + " ").contains(name) ? 0 : 1);
      }
    }
    return game;
  }

  private static void assertTurn(Yinsh game, int player, String... moves) {
    assertThat(game.player()).isEqualTo(player);
    assertThat(Notation.legalMoves(game)).containsExactlyInAnyOrder(moves);
  }

  private static void assertMovesARing(Yinsh game, int player) {
    assertThat(game.player()).isEqualTo(player);
    assertThat(Notation.legalMoves(game)).isNotEmpty().allMatch(move -> move.matches("[A-K].*-.*"));
  }

  private static void assertResult(Yinsh game, float white) {
    assertThat(game.isOver()).isTrue();
    assertThat(new float[] {game.score(0), game.score(1)}).containsExactly(white, 1 - white);
  }

  @Test
  void randomGamesFollowThePlainRules() {
    int rows = 0;
    for (int seed = 0; seed < 150; seed++) {
      Yinsh game = new Yinsh();
      PlainYinsh plain = new PlainYinsh();
      Simulator simulator = RandomPlay.on(game, seed);
      while (!game.isOver()) {
        assertThat(game.player()).isEqualTo(plain.player());
        assertThat(Notation.legalMoves(game).stream().sorted().toList())
            .isEqualTo(plain.moves().stream().sorted().toList());
        int move = game.pickMove(simulator.playout);
        plain.play(game.moveName(move));
        game.play(move);
      }
      assertThat(plain.moves()).isEmpty();
      assertResult(game, 0.5f + 0.5f * Integer.signum(plain.removed[0] - plain.removed[1]));
      rows += plain.removed[0] + plain.removed[1];
    }
    assertThat(rows).isGreaterThan(150);
  }

  @Test
  void itsPolicyIsUniformPlay() {
    RandomPlay.assertPicksLikeTheDefault(new Yinsh(), 100);
  }

  @Test
  void theOpponentRemovesARowMadeForThemAndThenMoves() {
    Yinsh game = Notation.play(position(3, RINGS, "G6", "G4 G5 G7 G8"), "F6-H6");
    assertTurn(game, 1, "xG4-G8");
    assertThat(game.canScore()).isFalse();
    game = Notation.play(game, "xG4-G8");
    assertTurn(game, 1, "rK7", "rK8", "rK9", "rK10", "rJ5");
    game = Notation.play(game, "rK8");
    assertMovesARing(game, 1);
    assertThat(game.score(1)).isGreaterThan(0.5f);
  }

  @Test
  void makingOnlyTheOpponentsLastRowLoses() {
    assertResult(Notation.play(position(1, RINGS, "G6", "G4 G5 G7 G8"), "F6-H6 xG4-G8 rJ5"), 0);
  }

  @Test
  void theMoverGoesFirstWhenBothHaveRows() {
    String white = "F4 F5 F7 F8 G6";
    Yinsh game = Notation.play(position(3, RINGS, white, "G4 G5 G7 G8"), "F6-H6");
    assertTurn(game, 0, "xF4-F8");
    assertTurn(Notation.play(game, "xF4-F8 rA2"), 1, "xG4-G8");
    assertResult(Notation.play(position(1, RINGS, white, "G4 G5 G7 G8"), "F6-H6 xF4-F8 rA2"), 1);
  }

  @Test
  void twoSeparateRowsTakeTwoRings() {
    Yinsh game = Notation.play(position(3, RINGS, "F4 F5 F7 F8 G4 G5 G7 G8", "G6"), "F6-H6");
    assertTurn(game, 0, "xF4-F8", "xG4-G8");
    game = Notation.play(game, "xG4-G8 rA2");
    assertTurn(game, 0, "xF4-F8");
    assertTurn(Notation.play(game, "xF4-F8"), 0, "rA3", "rA4", "rA5", "rH6");
    assertMovesARing(Notation.play(game, "xF4-F8 rH6"), 1);
  }

  @Test
  void crossingRowsTakeOneRing() {
    Yinsh game = Notation.play(position(3, RINGS, "F4 F5 F7 F8 D4 E5 G7 H8", ""), "F6-H6");
    assertTurn(game, 0, "xF4-F8", "xD4-H8");
    assertMovesARing(Notation.play(game, "xD4-H8 rA2"), 1);
  }

  @Test
  void aRunOfSevenGivesAChoiceAndOneRing() {
    Yinsh game = Notation.play(position(3, RINGS, "F3 F4 F5 F7 F8 F9", ""), "F6-H6");
    assertTurn(game, 0, "xF3-F7", "xF4-F8", "xF5-F9");
    assertMovesARing(Notation.play(game, "xF3-F7 rA2"), 1);
  }

  @Test
  void aRunOfTenGivesTwoRingsOnlyFromAnEnd() {
    Yinsh start = position(3, RINGS.replace("F6", "E6"), "E1 E2 E3 E4 E5 E7 E8 E9 E10", "");
    assertTurn(Notation.play(start, "E6-F6 xE1-E5 rA2"), 0, "xE6-E10");
    assertMovesARing(Notation.play(start, "E6-F6 xE2-E6 rA2"), 1);
  }

  @Test
  void aBlockedPlayerPassesWithoutUsingAMarker() {
    // Black's rings and a full row of markers wall in white's rings on the A column and B1.
    String rings = "A2 B2 A3 B3 A4 B4 A5 B5 B1 B6";
    Yinsh game = position(3, rings, "C1 E1 C2 E4 G6 I8 K10", "D1 D3 F5 H7 J9");
    assertTurn(game, 0, "pass");
    Yinsh passed = Notation.play(game, "pass");
    assertMovesARing(passed, 1);
    assertThat(passed.toString()).isEqualTo(game.toString());
  }

  @Test
  void twoPassesEndTheGame() {
    Yinsh game = Notation.play(new Yinsh(), "A2 B2 A3 B3 A4 B4 A5 B5 B1 B6");
    // More markers than the pool holds: every line from a ring runs full to the edge.
    IntStream.range(3 * 16, 256)
        .filter(YinshBoard::exists)
        .forEach(point -> game.putMarker(point, rowless(point)));
    game.putMarker(2 * 16 + 7, rowless(2 * 16 + 7));
    assertTurn(Notation.play(game, "pass"), 1, "pass");
    assertResult(Notation.play(game, "pass pass"), 0.5f);
  }

  /** A colouring in which no line has three alike in a row. */
  private static int rowless(int point) {
    return (point / 16 + point % 16) % 3 == 0 ? 1 : 0;
  }

  /** Fills points without making rows, away from the F column and G6, until one marker is left. */
  private static Yinsh withOneMarkerLeft(Yinsh game, int used) {
    IntStream.range(2 * 16, 10 * 16)
        .filter(point -> YinshBoard.exists(point) && point / 16 != 6 && point != 7 * 16 + 6)
        .limit(50 - used)
        .forEach(point -> game.putMarker(point, 1 - rowless(point)));
    assertThat(game.toString()).endsWith("markers left: 1");
    return game;
  }

  @Test
  void theLastMarkerEndsTheGameByRingsRemoved() {
    assertResult(Notation.play(withOneMarkerLeft(position(3, RINGS, "", ""), 0), "F6-G6"), 0.5f);
    Yinsh ahead = Notation.play(position(3, RINGS, "F2 F3 F4 F5", ""), "F6-F7 xF2-F6 rA2");
    assertResult(Notation.play(withOneMarkerLeft(ahead, 0), "K7-J7"), 1);
  }

  @Test
  void aRowMadeWithTheLastMarkerRefillsThePool() {
    Yinsh game = withOneMarkerLeft(position(3, RINGS, "F2 F3 F4 F5", ""), 4);
    game = Notation.play(game, "F6-G6 xF2-F6 rA2");
    assertMovesARing(game, 1);
    assertThat(game.toString()).endsWith("markers left: 5");
  }

  @Test
  void refusesOtherGoals() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Yinsh(4))
        .withMessageContaining("1 to 3");
  }
}
