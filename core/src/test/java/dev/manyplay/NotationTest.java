package dev.manyplay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hex;
import dev.manyplay.games.Othello;
import dev.manyplay.games.Pig;
import dev.manyplay.games.Yinsh;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NotationTest {
  /** Records its moves, whose names are chosen to be hard to tell apart. */
  @Rules(players = 1, maxMoves = 8, maxPlies = 8)
  static final class Named implements Game {
    final transient String[] names;
    int history;

    Named(String... names) {
      this.names = names;
    }

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 1; move <= names.length; move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      history = 10 * history + move;
    }

    @Override
    public boolean isOver() {
      return false;
    }

    @Override
    public float score(int player) {
      return 0;
    }

    @Override
    public String moveName(int move) {
      return names[move - 1];
    }
  }

  static Stream<Game> games() {
    return Stream.of(new ConnectFour(), new Othello(), new Hex(), new Yinsh(), new Pig());
  }

  @ParameterizedTest(name = "game {index}")
  @MethodSource("games")
  void readsBackRandomGamesInEverySpelling(Game start) {
    Random random = new Random(1);
    for (int round = 0; round < 20; round++) {
      Game expected = States.copy(start);
      List<String> names = new ArrayList<>();
      while (!expected.isOver() && names.size() < 150) {
        int[] legal = States.legalMoves(expected);
        int move = legal[random.nextInt(legal.length)];
        names.add(expected.moveName(move));
        assertThat(Notation.parse(expected, expected.moveName(move))).isEqualTo(move);
        expected.play(move);
      }
      for (String separator : List.of("", " ", ", ", ";", "\t\n")) {
        String text = String.join(separator, names);
        for (String spelling : List.of(text, text.toUpperCase(Locale.ROOT))) {
          assertThat(States.hash(Notation.play(start, spelling)))
              .as(spelling)
              .isEqualTo(States.hash(expected));
        }
      }
    }
  }

  @Test
  void leavesTheStartAlone() {
    ConnectFour start = new ConnectFour();
    assertThat(Notation.play(start, "4").player()).isEqualTo(1);
    assertThat(start.player()).isZero();
  }

  @Test
  void aForcedPassMayBeLeftOut() {
    String opening = "d3c3b3b2f5a3a1c1";
    Othello stuck = Notation.play(new Othello(), opening);
    assertThat(Notation.legalMoves(stuck)).containsExactly("pass");
    String reply = Notation.legalMoves(Notation.play(stuck, "pass")).get(0);
    assertThat(States.hash(Notation.play(new Othello(), opening + reply)))
        .isEqualTo(States.hash(Notation.play(stuck, "PASS " + reply)));
  }

  @Test
  void endlessPassingEndsInAnError() {
    assertThatThrownBy(() -> Notation.play(new Named("pass"), "x"))
        .hasMessageContaining("\"x\", is not legal");
  }

  @Test
  void namesTheIllegalMoveAndTheLegalOnes() {
    assertThatThrownBy(() -> Notation.play(new ConnectFour(), "44444445"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("move 7, \"4\", is not legal; the legal moves are 1, 2, 3, 5, 6, 7");
    assertThatThrownBy(() -> Notation.play(new ConnectFour(), "1212121 3"))
        .hasMessage("move 8, \"3\", is not legal: the game is over");
    assertThatThrownBy(() -> Notation.parse(new ConnectFour(), "44"))
        .hasMessageStartingWith("\"44\" is not legal");
  }

  @Test
  void neverSplitsANumberWhereNamesHaveSeveralDigits() {
    Named numbers = new Named("1", "2", "10");
    assertThat(Notation.play(numbers, "1 2 10").history).isEqualTo(123);
    assertThatThrownBy(() -> Notation.play(numbers, "12")).hasMessageContaining("\"12\"");
    assertThatThrownBy(() -> Notation.play(new Hex(), "a11a11b2"))
        .hasMessageStartingWith("move 2, \"a11\",");
  }

  @Test
  void prefersTheLongestNameAndThenTheSameCase() {
    assertThat(Notation.play(new Named("make", "make peace"), "make peace, make").history)
        .isEqualTo(21);
    assertThat(Notation.play(new Named("bc", "Bc"), "Bc bc").history).isEqualTo(21);
    assertThatThrownBy(() -> Notation.play(new Named("bc", "Bc"), "BC"))
        .hasMessageContaining("ambiguous");
  }
}
