package dev.manyplay.games;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.Shared;
import dev.manyplay.Symmetries;

/**
 * Hex without the swap rule. Player 0 (X) joins the first and last rows, player 1 (O) the first and
 * last columns. A move is a cell, {@code size * row + column} from 0, named a1 for the first.
 *
 * <pre>
 *   a b c d
 *  1 . X . .        b2 touches b1, c1, a2, c2, a3 and b3
 *   2 . X O .
 *    3 O . . .
 * </pre>
 *
 * <p>A set of cells is an array of bands. A band is a long that holds several whole rows, each
 * followed by a bit that stays clear, so that no row touches the start of the next.
 */
@Rules(players = 2, maxMoves = 361, maxPlies = 361)
public final class Hex implements Game {
  private static final int MAX_SIZE = 19;

  @Shared private final int size;
  @Shared private final int bandRows;

  private final long[] empty;

  /** Each player's stones that have no path to that player's first edge yet. */
  private final long[][] loose;

  /** Each player's stones that have one. */
  private final long[][] anchored;

  private int ply;
  private boolean over;

  /** Creates an empty board of 11 by 11. */
  public Hex() {
    this(11);
  }

  /** Creates an empty board of 2 to 19 cells a side. */
  public Hex(int size) {
    if (size < 2 || size > MAX_SIZE) {
      throw new IllegalArgumentException("Hex has a size of 2 to " + MAX_SIZE + ", not " + size);
    }
    this.size = size;
    bandRows = Math.min(size, Long.SIZE / (size + 1));
    int bands = (size + bandRows - 1) / bandRows;
    empty = new long[bands];
    loose = new long[2][bands];
    anchored = new long[2][bands];
    for (int cell = 0; cell < size * size; cell++) {
      empty[band(cell)] |= bit(cell);
    }
  }

  private int band(int cell) {
    return cell / (size * bandRows);
  }

  private long bit(int cell) {
    int inBand = cell % (size * bandRows);
    return 1L << (inBand + inBand / size);
  }

  private int cell(int band, int bitIndex) {
    return band * size * bandRows + bitIndex - bitIndex / (size + 1);
  }

  @Override
  public int player() {
    return ply & 1;
  }

  @Override
  public void moves(Moves out) {
    for (int band = 0; band < empty.length; band++) {
      for (long rest = empty[band]; rest != 0; rest &= rest - 1) {
        out.add(cell(band, Long.numberOfTrailingZeros(rest)));
      }
    }
  }

  /** Picks what the default would, without listing the moves. */
  @Override
  public int pickMove(Playout playout) {
    int rest = playout.nextInt(size * size - ply);
    int band = 0;
    for (int i = 0; i < empty.length - 1; i++) {
      int count = Long.bitCount(empty[i]);
      if (band == i && rest >= count) {
        rest -= count;
        band++;
      }
    }
    return cell(band, Bits.nth(empty[band], rest));
  }

  @Override
  public void play(int move) {
    int mover = player();
    int band = band(move);
    long stone = bit(move);
    empty[band] &= ~stone;
    ply++;
    boolean onFirstEdge = mover == 0 ? move < size : move % size == 0;
    if (onFirstEdge || (around(anchored[mover], band) & stone) != 0) {
      anchored[mover][band] |= stone;
      flood(anchored[mover], loose[mover]);
      over = touchesLastEdge(anchored[mover], mover);
    } else {
      loose[mover][band] |= stone;
    }
  }

  /** Moves every loose stone that has a path to the group into it. */
  private void flood(long[] group, long[] stones) {
    long moved;
    do {
      moved = 0;
      for (int band = 0; band < empty.length; band++) {
        long joined = around(group, band) & stones[band];
        group[band] |= joined;
        stones[band] &= ~joined;
        moved |= joined;
      }
    } while (moved != 0);
  }

  /** Returns the cells of a band that touch the set, and stray bits off the board. */
  private long around(long[] cells, int band) {
    int lastRow = (bandRows - 1) * (size + 1);
    long here = cells[band];
    long up = here >>> (size + 1) | (band + 1 < empty.length ? cells[band + 1] << lastRow : 0);
    long down = here << (size + 1) | (band > 0 ? cells[band - 1] >>> lastRow : 0);
    return up | down | (here | up) << 1 | (here | down) >>> 1;
  }

  private boolean touchesLastEdge(long[] cells, int player) {
    long lastRow = cells[empty.length - 1] & -bit(size * (size - 1));
    long everyBand = 0;
    for (int band = 0; band < empty.length; band++) {
      everyBand |= cells[band];
    }
    return (player == 0 ? lastRow : everyBand & lastColumn()) != 0;
  }

  private long lastColumn() {
    long lastColumn = 0;
    for (int row = 1; row <= bandRows; row++) {
      lastColumn |= bit(row * size - 1);
    }
    return lastColumn;
  }

  @Override
  public boolean isOver() {
    return over;
  }

  /** Scores 0.5 at a horizon. */
  @Override
  public float score(int player) {
    return !over ? 0.5f : player == player() ? 0 : 1;
  }

  /** Gives the mover, and each player's stones: all, and those with a path to either edge. */
  @Override
  public void features(int player, Features out) {
    out.oneOf(player, 2);
    for (int side = 0; side < 2; side++) {
      long[] rest = loose[side].clone();
      long[] joined = new long[empty.length];
      long lastRow = -bit(size * (size - 1));
      for (int band = 0; band < empty.length; band++) {
        joined[band] =
            rest[band] & (side == 1 ? lastColumn() : band == empty.length - 1 ? lastRow : 0);
        rest[band] &= ~joined[band];
      }
      flood(joined, rest);
      for (int band = 0; band < empty.length; band++) {
        long cells = cellsOf(band);
        out.bits(loose[side][band] | anchored[side][band], cells);
        out.bits(anchored[side][band], cells);
        out.bits(joined[band], cells);
      }
    }
  }

  private long cellsOf(int band) {
    long cells = 0;
    for (int row = 0; row < Math.min(bandRows, size - band * bandRows); row++) {
      cells |= ((1L << size) - 1) << (row * (size + 1));
    }
    return cells;
  }

  @Override
  public void symmetries(Symmetries out) {
    out.add(cell -> size * size - 1 - cell);
  }

  @Override
  public String moveName(int move) {
    return Character.toString('a' + move % size) + (move / size + 1);
  }

  @Override
  public String toString() {
    return picture(this::holds);
  }

  interface Stones {
    boolean holds(int player, int cell);
  }

  String picture(Stones stones) {
    StringBuilder picture = new StringBuilder(" ");
    for (int column = 0; column < size; column++) {
      picture.append(' ').appendCodePoint('a' + column);
    }
    for (int cell = 0; cell < size * size; cell++) {
      int row = cell / size + 1;
      if (cell % size == 0) {
        picture.append('\n').append(" ".repeat(row < 10 ? row : row - 1)).append(row);
      }
      picture.append(stones.holds(0, cell) ? " X" : stones.holds(1, cell) ? " O" : " .");
    }
    return picture.toString();
  }

  boolean holds(int player, int cell) {
    return ((loose[player][band(cell)] | anchored[player][band(cell)]) & bit(cell)) != 0;
  }
}
