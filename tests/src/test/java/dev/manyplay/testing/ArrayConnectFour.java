package dev.manyplay.testing;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Rules;

/** Connect Four written the obvious way: an array, loops, and no playout policy of its own. */
@Rules(players = 2, maxMoves = 7, maxPlies = 42)
public final class ArrayConnectFour implements Game {
  private final int[] cells = new int[42];
  private int ply;
  private int winner;

  @Override
  public int player() {
    return ply % 2;
  }

  @Override
  public void moves(Moves out) {
    for (int column = 0; column < 7; column++) {
      if (cells[5 * 7 + column] == 0) {
        out.add(column);
      }
    }
  }

  @Override
  public void play(int column) {
    int row = 0;
    while (cells[row * 7 + column] != 0) {
      row++;
    }
    int disc = player() + 1;
    cells[row * 7 + column] = disc;
    ply++;
    if (connects(row, column, 0, 1, disc)
        || connects(row, column, 1, 0, disc)
        || connects(row, column, 1, 1, disc)
        || connects(row, column, 1, -1, disc)) {
      winner = disc;
    }
  }

  private boolean connects(int row, int column, int up, int right, int disc) {
    return run(row, column, up, right, disc) + run(row, column, -up, -right, disc) >= 3;
  }

  private int run(int row, int column, int up, int right, int disc) {
    int length = 0;
    int r = row + up;
    int c = column + right;
    while (r >= 0 && r < 6 && c >= 0 && c < 7 && cells[r * 7 + c] == disc) {
      length++;
      r += up;
      c += right;
    }
    return length;
  }

  @Override
  public boolean isOver() {
    return winner != 0 || ply == 42;
  }

  @Override
  public float score(int player) {
    return winner == 0 ? 0.5f : winner == player + 1 ? 1 : 0;
  }

  @Override
  public String moveName(int column) {
    return Integer.toString(column + 1);
  }
}
