package dev.manyplay.games;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.Symmetries;

/**
 * Connect Four. A move is a column from 0 to 6, named 1 to 7. The bits of a board:
 *
 * <pre>
 *   .  .  .  .  .  .  .    a spare row keeps lines from wrapping
 *   5 12 19 26 33 40 47
 *   4 11 18 25 32 39 46
 *   3 10 17 24 31 38 45
 *   2  9 16 23 30 37 44
 *   1  8 15 22 29 36 43
 *   0  7 14 21 28 35 42
 * </pre>
 */
@Rules(players = 2, maxMoves = 7, maxPlies = 42)
public final class ConnectFour implements Game {
  private static final int COLUMNS = 7;
  private static final int ROWS = 6;
  private static final int ALL_FULL = (1 << COLUMNS) - 1;
  private static final long TOP_ROW = 0x8102_0408_1020L;
  private static final long BOTTOM_ROW = TOP_ROW >>> (ROWS - 1);
  private static final long CELLS = 2 * TOP_ROW - BOTTOM_ROW;

  /** For each set of full columns, the others in four bits each, and their count on top. */
  private static final int[] OPEN_COLUMNS = listOpenColumns();

  private long moverDiscs;
  private long allDiscs;
  private int fullColumns;
  private int mover;
  private boolean won;

  /** An entry of {@link #OPEN_COLUMNS}, or 0 once the game is over. */
  private int playable = OPEN_COLUMNS[0];

  /** Creates the empty board. */
  public ConnectFour() {}

  @Override
  public int player() {
    return mover & 1;
  }

  @Override
  public void moves(Moves out) {
    for (int column = 0; column < COLUMNS; column++) {
      if (((fullColumns >> column) & 1) == 0) {
        out.add(column);
      }
    }
  }

  @Override
  public int pickMove(Playout playout) {
    return (playable >>> (4 * playout.nextInt(playable >>> 28))) & 7;
  }

  @Override
  public void play(int column) {
    long disc = (allDiscs + (1L << (column * (ROWS + 1)))) & ~allDiscs;
    long own = moverDiscs | disc;
    if ((disc & TOP_ROW) != 0) {
      fullColumns |= 1 << column;
      playable = OPEN_COLUMNS[fullColumns & ALL_FULL];
    }
    allDiscs |= disc;
    moverDiscs = own ^ allDiscs;
    mover ^= 1;
    if ((fours(own, 1) | fours(own, 6) | fours(own, 7) | fours(own, 8)) != 0) {
      won = true;
      playable = 0;
    }
  }

  private static long fours(long discs, int step) {
    long pairs = discs & (discs << step);
    return pairs & (pairs << (2 * step));
  }

  @Override
  public boolean isOver() {
    return playable == 0;
  }

  @Override
  public float score(int player) {
    return !won ? 0.5f : player == mover ? 0 : 1;
  }

  @Override
  public void features(int player, Features out) {
    long otherDiscs = moverDiscs ^ allDiscs;
    out.bits(moverDiscs, CELLS);
    out.bits(otherDiscs, CELLS);
    out.bits(allDiscs + BOTTOM_ROW, CELLS); // Where a disc would land.
    out.bits(winningCells(moverDiscs), CELLS);
    out.bits(winningCells(otherDiscs), CELLS);
  }

  private long winningCells(long discs) {
    return (gaps(discs, 1) | gaps(discs, 6) | gaps(discs, 7) | gaps(discs, 8)) & ~allDiscs;
  }

  /** Returns the cells that would make four in a line with three of the discs. */
  private static long gaps(long discs, int step) {
    long twoBefore = (discs << step) & (discs << (2 * step));
    long twoAfter = (discs >>> step) & (discs >>> (2 * step));
    return (twoBefore & (discs << (3 * step) | discs >>> step))
        | (twoAfter & (discs >>> (3 * step) | discs << step));
  }

  @Override
  public void symmetries(Symmetries out) {
    out.add(column -> COLUMNS - 1 - column);
  }

  @Override
  public String moveName(int column) {
    return Integer.toString(column + 1);
  }

  @Override
  public String toString() {
    long first = mover == 0 ? moverDiscs : moverDiscs ^ allDiscs;
    StringBuilder picture = new StringBuilder();
    for (int row = ROWS - 1; row >= 0; row--) {
      for (int column = 0; column < COLUMNS; column++) {
        long cell = 1L << (column * (ROWS + 1) + row);
        picture.append((allDiscs & cell) == 0 ? '.' : (first & cell) != 0 ? 'X' : 'O');
        picture.append(column == COLUMNS - 1 ? '\n' : ' ');
      }
    }
    return picture.append("1 2 3 4 5 6 7").toString();
  }

  private static int[] listOpenColumns() {
    int[] lists = new int[ALL_FULL + 1];
    for (int full = 0; full <= ALL_FULL; full++) {
      int count = 0;
      for (int column = 0; column < COLUMNS; column++) {
        if (((full >> column) & 1) == 0) {
          lists[full] |= column << (4 * count++);
        }
      }
      lists[full] |= count << 28;
    }
    return lists;
  }
}
