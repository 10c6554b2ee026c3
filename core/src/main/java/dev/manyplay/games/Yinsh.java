package dev.manyplay.games;

import static dev.manyplay.games.YinshBoard.AXES;
import static dev.manyplay.games.YinshBoard.BLACK;
import static dev.manyplay.games.YinshBoard.BOTH;
import static dev.manyplay.games.YinshBoard.LINES;
import static dev.manyplay.games.YinshBoard.WHITE;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.Shared;
import dev.manyplay.Symmetries;

/**
 * Kris Burm's YINSH. White is player 0. Moves are named F6 (place a ring), B6-C7 (move a ring),
 * xB3-B7 (remove a row, the lower end first), rB2 (remove a ring) and pass.
 *
 * <p>A player passes only when no ring can move. When both must, or a player is to move with all 51
 * markers on the board, whoever has removed more rings wins.
 */
@Rules(players = 2, maxMoves = 135, maxPlies = 200)
public final class Yinsh implements Game {
  private static final int RINGS = 5;
  private static final int MARKERS = 51;

  // The phases. A move is its phase and two points, a byte each.
  private static final int PLACE_RING = 0;
  private static final int MOVE_RING = 1;
  private static final int REMOVE_ROW = 2;
  private static final int REMOVE_RING = 3;
  private static final int OVER = 4;
  private static final int PASS = MOVE_RING << 16;

  @Shared private final int rowsToWin;

  private final YinshBoard board = new YinshBoard();

  /** The points of white's rings, then black's; a player's first few are on the board. */
  private final int[] rings = new int[2 * RINGS];

  private final int[] ringCount = new int[2];
  private int pool = MARKERS;
  private int phase = PLACE_RING;
  private int mover;

  /** Who moves a ring next, once all rows are removed. */
  private int next;

  private int passes;

  /** Creates an empty board for the standard game, which the third row wins. */
  public Yinsh() {
    this(3);
  }

  /** Creates an empty board for a game won with 1 (blitz), 2 or 3 rows. */
  public Yinsh(int rowsToWin) {
    if (rowsToWin < 1 || rowsToWin > 3) {
      throw new IllegalArgumentException("YINSH is won with 1 to 3 rows, not " + rowsToWin);
    }
    this.rowsToWin = rowsToWin;
  }

  @Override
  public int player() {
    return mover;
  }

  @Override
  public void moves(Moves out) {
    boolean blocked = true;
    for (int group = 0; group < groups(); group++) {
      for (int rest = choices(group); rest != 0; rest &= rest - 1) {
        out.add(move(group, Integer.numberOfTrailingZeros(rest)));
        blocked = false;
      }
    }
    if (blocked) {
      out.add(PASS);
    }
  }

  /** Picks what the default would, without listing the moves. */
  @Override
  public int pickMove(Playout playout) {
    int total = 0;
    for (int group = 0; group < groups(); group++) {
      total += Integer.bitCount(choices(group));
    }
    int rest = playout.nextInt(Math.max(total, 1));
    if (total == 0) {
      return PASS;
    }
    int group = -1;
    int choices = 0;
    do {
      rest -= Integer.bitCount(choices);
      choices = choices(++group);
    } while (rest >= Integer.bitCount(choices));
    return move(group, Bits.nth(choices, rest));
  }

  /** Moves come in groups: a column, a ring on one axis, a line, or all the mover's rings. */
  private int groups() {
    return switch (phase) {
      case PLACE_RING -> LINES / AXES;
      case MOVE_RING -> AXES * ringCount[mover];
      case REMOVE_ROW -> LINES;
      default -> 1;
    };
  }

  /** Returns a bit for each legal move of a group. */
  private int choices(int group) {
    return switch (phase) {
      case PLACE_RING -> board.emptyPlaces(group);
      case MOVE_RING -> {
        int from = ring(group / AXES);
        int axis = group % AXES;
        yield board.landings(YinshBoard.line(from, axis), YinshBoard.place(from, axis));
      }
      case REMOVE_ROW -> half(board.rowStarts(group), mover);
      default -> (1 << ringCount[mover]) - 1;
    };
  }

  private int move(int group, int choice) {
    int from = 0;
    int to;
    switch (phase) {
      case PLACE_RING -> to = YinshBoard.point(group, choice);
      case MOVE_RING -> {
        from = ring(group / AXES);
        to = YinshBoard.point(YinshBoard.line(from, group % AXES), choice);
      }
      case REMOVE_ROW -> {
        from = YinshBoard.point(group, choice);
        to = YinshBoard.point(group, choice + 4);
      }
      default -> to = ring(choice);
    }
    return phase << 16 | from << 8 | to;
  }

  private int ring(int index) {
    return rings[RINGS * mover + index];
  }

  private static int half(int bits, int player) {
    return bits >>> (16 * player) & 0xFFFF;
  }

  @Override
  public void play(int move) {
    int from = move >> 8 & 0xFF;
    int to = move & 0xFF;
    int colour = mover == 0 ? WHITE : BLACK;
    switch (phase) {
      case PLACE_RING -> {
        board.toggle(to, BOTH);
        rings[RINGS * mover + ringCount[mover]++] = to;
        mover = 1 - mover;
        phase = ringCount[1] == RINGS ? MOVE_RING : PLACE_RING;
        return;
      }
      case MOVE_RING -> {
        passes = move == PASS ? passes + 1 : 0;
        if (move != PASS) {
          moveRing(from, to, colour);
        }
        next = 1 - mover;
      }
      case REMOVE_ROW -> {
        for (int i = 0; i < 5; i++) {
          board.toggle(from + i * YinshBoard.step(from, to), colour);
        }
        pool += 5;
        phase = REMOVE_RING;
        return;
      }
      default -> {
        board.toggle(to, BOTH);
        replaceRing(to, ring(ringCount[mover] - 1));
        ringCount[mover]--;
      }
    }
    findWhatFollows();
  }

  private void moveRing(int from, int to, int colour) {
    board.toggle(from, BOTH ^ colour);
    pool--;
    int step = YinshBoard.step(from, to);
    for (int point = to - step; point != from && board.at(point) != 0; point -= step) {
      board.toggle(point, BOTH);
    }
    board.toggle(to, BOTH);
    replaceRing(from, to);
  }

  private void replaceRing(int from, int to) {
    for (int i = 0; i < RINGS; i++) {
      if (ring(i) == from) {
        rings[RINGS * mover + i] = to;
      }
    }
  }

  /** Whoever moved a ring removes their rows first, then the opponent, who also moves next. */
  private void findWhatFollows() {
    boolean won = ringCount[mover] == RINGS - rowsToWin;
    int rows = 0;
    for (int line = 0; line < LINES; line++) {
      rows |= board.rowStarts(line);
    }
    mover = half(rows, 1 - next) != 0 ? 1 - next : next;
    if (rows != 0 && !won) {
      phase = REMOVE_ROW;
    } else {
      phase = won || pool == 0 || passes == 2 ? OVER : MOVE_RING;
    }
  }

  @Override
  public boolean isOver() {
    return phase == OVER;
  }

  @Override
  public boolean canScore() {
    return phase != REMOVE_ROW && phase != REMOVE_RING;
  }

  /** Scores by the lead in removed rings, at a horizon. */
  @Override
  public float score(int player) {
    int lead = phase == PLACE_RING ? 0 : ringCount[1 - player] - ringCount[player];
    return 0.5f + (isOver() ? 0.5f * Integer.signum(lead) : 0.1875f * lead);
  }

  /** Gives the mover's markers and rings, then the other's, a column at a time; and the counts. */
  @Override
  public void features(int player, Features out) {
    for (int turn = 0; turn < 2; turn++) {
      int side = player ^ turn;
      for (int column = 0; column < LINES / AXES; column++) {
        out.bits(
            half(board.markers(column), side) | ringsOn(column, side) << 16,
            YinshBoard.places(column) * (long) BOTH);
      }
      // The rows that this side still needs, or none while rings are placed.
      out.oneOf(phase == PLACE_RING ? -1 : ringCount[side] - (RINGS - rowsToWin) - 1, 3);
    }
    out.oneOf(phase, OVER);
    out.flag(phase != PLACE_RING && next == player);
    out.number(pool / 16f);
  }

  private int ringsOn(int column, int player) {
    int places = 0;
    for (int i = 0; i < ringCount[player]; i++) {
      int point = rings[RINGS * player + i];
      places |= YinshBoard.line(point, 0) == column ? 1 << YinshBoard.place(point, 0) : 0;
    }
    return places;
  }

  @Override
  public void symmetries(Symmetries out) {
    for (int i = 1; i < YinshBoard.SYMMETRIES; i++) {
      int symmetry = i;
      out.add(move -> image(move, symmetry));
    }
  }

  private static int image(int move, int symmetry) {
    int kind = move >> 16;
    int from = YinshBoard.image(move >> 8 & 0xFF, symmetry);
    int to = YinshBoard.image(move & 0xFF, symmetry);
    return kind << 16 | (kind == REMOVE_ROW && from > to ? to << 8 | from : from << 8 | to);
  }

  @Override
  public String moveName(int move) {
    String from = YinshBoard.name(move >> 8 & 0xFF);
    String to = YinshBoard.name(move & 0xFF);
    return switch (move >> 16) {
      case PLACE_RING -> to;
      case MOVE_RING -> move == PASS ? "pass" : from + "-" + to;
      case REMOVE_ROW -> "x" + from + "-" + to;
      default -> "r" + to;
    };
  }

  /** Draws rings as W and B, and markers as w and b. */
  @Override
  public String toString() {
    StringBuilder picture = new StringBuilder();
    for (int row = 11; row >= 1; row--) {
      StringBuilder line =
          new StringBuilder(" ".repeat(row < 10 ? 12 - row : 11 - row)).append(row);
      for (int column = 1; column <= 11; column++) {
        line.append(' ').append(symbol(16 * column + row));
      }
      picture.append(line.toString().stripTrailing()).append('\n');
    }
    return picture + " ".repeat(14) + "A B C D E F G H I J K\nmarkers left: " + pool;
  }

  private char symbol(int point) {
    if (!YinshBoard.exists(point)) {
      return ' ';
    }
    for (int i = 0; i < rings.length; i++) {
      if (rings[i] == point && i % RINGS < ringCount[i / RINGS]) {
        return i < RINGS ? 'W' : 'B';
      }
    }
    return board.at(point) == 0 ? '.' : board.at(point) == WHITE ? 'w' : 'b';
  }

  /** Puts a marker from the pool on an empty point, to set up a position. */
  void putMarker(int point, int player) {
    board.toggle(point, player == 0 ? WHITE : BLACK);
    pool--;
  }
}
