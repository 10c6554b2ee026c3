package dev.manyplay.games;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.Symmetries;

/**
 * Othello. Black is player 0. A move is a square, named a1 to h8, or 64, named pass, which is legal
 * only for a player with no other move in a game that goes on. The bits of a board:
 *
 * <pre>
 *      a  b  c  d  e  f  g  h
 *   1  0  1  2  3  4  5  6  7
 *   2  8  9 10 11 12 13 14 15
 *   .  .  .  .  .  .  .  .  .
 *   8 56 57 58 59 60 61 62 63
 * </pre>
 */
@Rules(players = 2, maxMoves = 60, maxPlies = 120)
public final class Othello implements Game {
  private static final int PASS = 64;

  /** Leaving out the a and h files keeps a run of discs from wrapping round the edge. */
  private static final long INNER_FILES = 0x7E7E_7E7E_7E7E_7E7EL;

  private long own = (1L << 28) | (1L << 35);
  private long other = (1L << 27) | (1L << 36);
  private long legal = legalSquares(own, other);
  private int mover;
  private boolean over;

  /** Creates the starting position. */
  public Othello() {}

  @Override
  public int player() {
    return mover & 1;
  }

  @Override
  public void moves(Moves out) {
    if (legal == 0) {
      out.add(PASS);
    }
    for (long rest = legal; rest != 0; rest &= rest - 1) {
      out.add(Long.numberOfTrailingZeros(rest));
    }
  }

  @Override
  public int pickMove(Playout playout) {
    int square = Bits.nth(legal, playout.nextInt(Math.max(Long.bitCount(legal), 1)));
    return legal == 0 ? PASS : square;
  }

  @Override
  public void play(int move) {
    long taken = move == PASS ? 0 : OthelloFlips.of(own, other, move & 63) | (1L << move);
    long played = own | taken;
    own = other & ~taken;
    other = played;
    mover ^= 1;
    legal = legalSquares(own, other);
    over = legal == 0 && ((own | other) == -1L || legalSquares(other, own) == 0);
  }

  private static long legalSquares(long own, long other) {
    long inner = other & INNER_FILES;
    long ends = runEnds(own, other, 8) | runEnds(own, inner, 7) | runEnds(own, inner, 9);
    // Along a row, a carry crosses a whole run at once.
    long rightwards = inner + (inner & (own << 1));
    return (ends | rightwards | runEndsDown(own, inner, 1)) & ~(own | other);
  }

  /** Returns the squares just past each run of the other's discs that starts beside an own disc. */
  private static long runEnds(long own, long other, int step) {
    long pairs = (other & (other >>> step)) << step;
    long up = other & (own << step);
    up |= other & (up << step);
    up |= pairs & (up << (2 * step));
    up |= pairs & (up << (2 * step));
    return (up << step) | runEndsDown(own, other, step);
  }

  private static long runEndsDown(long own, long other, int step) {
    long pairs = other & (other >>> step);
    long down = other & (own >>> step);
    down |= other & (down >>> step);
    down |= pairs & (down >>> (2 * step));
    down |= pairs & (down >>> (2 * step));
    return down >>> step;
  }

  @Override
  public boolean isOver() {
    return over;
  }

  /** Scores by who has more discs, at a horizon too. */
  @Override
  public float score(int player) {
    int lead = Long.bitCount(own) - Long.bitCount(other);
    return lead == 0 ? 0.5f : (lead > 0) == (player == mover) ? 1 : 0;
  }

  @Override
  public void features(int player, Features out) {
    out.bits(own, -1L);
    out.bits(other, -1L);
    out.bits(legal, -1L);
    out.bits(legalSquares(/* own= */ other, /* other= */ own), -1L);
  }

  /** Only the half turn and the two diagonals leave the first four discs as they are. */
  @Override
  public void symmetries(Symmetries out) {
    out.add(move -> move == PASS ? PASS : 63 - move);
    out.add(move -> move == PASS ? PASS : transposed(move));
    out.add(move -> move == PASS ? PASS : 63 - transposed(move));
  }

  private static int transposed(int square) {
    return square % 8 * 8 + square / 8;
  }

  @Override
  public String moveName(int move) {
    return move == PASS ? "pass" : Character.toString('a' + move % 8) + (move / 8 + 1);
  }

  @Override
  public String toString() {
    long black = mover == 0 ? own : other;
    StringBuilder picture = new StringBuilder("  a b c d e f g h");
    for (int square = 0; square < 64; square++) {
      if (square % 8 == 0) {
        picture.append('\n').append(square / 8 + 1);
      }
      long cell = 1L << square;
      picture.append(((own | other) & cell) == 0 ? " ." : (black & cell) != 0 ? " X" : " O");
    }
    return picture.toString();
  }

  /**
   * Returns the position of a board as OBF writes it: the squares a1, b1 and so on to h8, and then
   * the side to move. Black is {@code X} or {@code *}, white is {@code O}, and an empty square is
   * {@code -} or a dot. Blanks and case do not matter.
   *
   * @throws IllegalArgumentException if the text is no such board
   */
  public static Othello of(String board) {
    String text = board.replaceAll("\\s", "").replaceAll("[x*]", "X").replace('o', 'O');
    if (!text.matches("[-.XO]{64}[XO]")) {
      throw new IllegalArgumentException(
          "a board is 64 squares of X, O or -, and then X or O to move; not \"" + board + "\"");
    }
    Othello position = new Othello();
    char side = text.charAt(64);
    position.mover = side == 'X' ? 0 : 1;
    position.own = squaresOf(text, side);
    position.other = squaresOf(text, side == 'X' ? 'O' : 'X');
    // Two passes leave the discs as they are, and work out the legal moves and the end.
    position.play(PASS);
    position.play(PASS);
    return position;
  }

  private static long squaresOf(String board, char colour) {
    long squares = 0;
    for (int square = 0; square < 64; square++) {
      squares |= board.charAt(square) == colour ? 1L << square : 0;
    }
    return squares;
  }
}
