package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.internal.game.Simulator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HexTest {
  private static final int[][] NEIGHBOURS = {{0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, -1}, {-1, 1}};

  @Test
  void everySizeEndsWhenAPlainSearchFindsAPath() {
    for (int size = 2; size <= 19; size++) {
      for (int seed = 0; seed < 12; seed++) {
        Hex hex = new Hex(size);
        Simulator simulator = RandomPlay.on(hex, seed);
        int[] cells = new int[size * size];
        while (!hex.isOver()) {
          assertThat(States.legalMoves(hex))
              .isEqualTo(IntStream.range(0, cells.length).filter(i -> cells[i] == 0).toArray());
          int mover = hex.player();
          int move = hex.pickMove(simulator.playout);
          cells[move] = mover + 1;
          hex.play(move);
          assertThat(hex.isOver()).isEqualTo(connects(cells.clone(), size, mover));
          assertThat(hex.score(mover)).isEqualTo(hex.isOver() ? 1 : 0.5f);
        }
      }
    }
  }

  private static boolean connects(int[] cells, int size, int player) {
    return IntStream.range(0, size)
        .anyMatch(i -> walk(cells, size, player, player == 0 ? 0 : i, player == 0 ? i : 0));
  }

  private static boolean walk(int[] cells, int size, int player, int row, int column) {
    if (Math.min(row, column) < 0
        || Math.max(row, column) >= size
        || cells[row * size + column] != player + 1) {
      return false;
    }
    cells[row * size + column] = 0;
    boolean arrived = (player == 0 ? row : column) == size - 1;
    for (int[] step : NEIGHBOURS) {
      arrived |= walk(cells, size, player, row + step[0], column + step[1]);
    }
    return arrived;
  }

  @Test
  void itsPolicyIsUniformPlay() {
    RandomPlay.assertPicksLikeTheDefault(new Hex(), 20);
    RandomPlay.assertPicksLikeTheDefault(new Hex(19), 3);
  }

  @Test
  void drawsTheBoard() {
    assertThat(Notation.play(new Hex(3), "b1 a3 c2"))
        .hasToString("  a b c\n 1 . X .\n  2 . . X\n   3 O . .");
  }

  @Test
  void refusesOtherSizes() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Hex(1))
        .withMessageContaining("2 to 19");
    assertThatIllegalArgumentException().isThrownBy(() -> new Hex(20)).withMessageContaining("20");
  }

  @Test
  void onlyTheSecondMoveMayBeASwap() {
    HexWithSwap start = new HexWithSwap(3);
    assertThat(Notation.legalMoves(start)).doesNotContain("swap");
    assertThat(Notation.legalMoves(Notation.play(start, "b1"))).hasSize(9).contains("swap");
    assertThat(Notation.legalMoves(Notation.play(start, "b1 a1"))).doesNotContain("swap");
    HexWithSwap swapped = Notation.play(start, "b1 swap");
    assertThat(swapped).hasToString("  a b c\n 1 . . .\n  2 O . .\n   3 . . .");
    assertThat(swapped.player()).isZero();
    assertThat(Notation.legalMoves(swapped)).hasSize(8).contains("b1").doesNotContain("a2", "swap");
  }

  @Test
  void afterASwapEachPlayerKeepsItsEdges() {
    for (int seed = 0; seed < 50; seed++) {
      HexWithSwap hex = Notation.play(new HexWithSwap(5), "d1 swap");
      Simulator simulator = RandomPlay.on(hex, seed);
      int[] cells = new int[25];
      cells[15] = 2;
      while (!hex.isOver()) {
        int mover = hex.player();
        int move = hex.pickMove(simulator.playout);
        String name = hex.moveName(move);
        cells[5 * (name.charAt(1) - '1') + name.charAt(0) - 'a'] += mover + 1;
        hex.play(move);
        assertThat(hex.isOver()).isEqualTo(connects(cells.clone(), 5, mover));
        assertThat(hex.score(mover)).isEqualTo(hex.isOver() ? 1 : 0.5f);
      }
    }
  }
}
