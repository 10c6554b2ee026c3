package dev.manyplay.testing;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Rules;

/**
 * Chess with every rule of movement, written with no thought for a compiler: each kind of move
 * calls the legality test, which makes the move and looks for attacks. A game is drawn by
 * stalemate, by the fifty-move rule or after 200 plies; repetitions are not counted.
 *
 * <p>A square is 8 × rank + file. A move is from + 64 × to + 4096 × the piece promoted to.
 */
@Rules(players = 2, maxMoves = 218, maxPlies = 200)
public final class MailboxChess implements Game {
  private static final String LETTERS = " pnbrqk";
  private static final int PAWN = 1;
  private static final int KNIGHT = 2;
  private static final int BISHOP = 3;
  private static final int ROOK = 4;
  private static final int QUEEN = 5;
  private static final int KING = 6;
  private static final int[] JUMP_FILES = {1, 2, 2, 1, -1, -2, -2, -1};
  private static final int[] JUMP_RANKS = {2, 1, -1, -2, -2, -1, 1, 2};

  /** White's pieces are positive, and Black's negative. */
  private final byte[] board = new byte[64];

  private final int[] kings = new int[2];
  private int side;

  /** From the lowest bit: K, Q, k, q. */
  private int castling;

  private int passed;
  private int quietPlies;
  private int ply;
  private boolean stuck;

  public MailboxChess() {
    this("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
  }

  /** Takes the first four fields of a FEN, of a position in which there is a legal move. */
  public MailboxChess(String fen) {
    String[] fields = fen.split(" ", -1);
    int square = 56;
    for (char letter : fields[0].toCharArray()) {
      if (letter == '/') {
        square -= 16;
      } else if (Character.isDigit(letter)) {
        square += letter - '0';
      } else {
        int piece = LETTERS.indexOf(Character.toLowerCase(letter));
        boolean white = Character.isUpperCase(letter);
        if (piece == KING) {
          kings[white ? 0 : 1] = square;
        }
        board[square++] = (byte) (white ? piece : -piece);
      }
    }
    side = fields[1].equals("w") ? 1 : -1;
    for (int right = 0; right < 4; right++) {
      castling |= fields[2].indexOf("KQkq".charAt(right)) >= 0 ? 1 << right : 0;
    }
    passed =
        fields[3].equals("-") ? -1 : fields[3].charAt(0) - 'a' + 8 * (fields[3].charAt(1) - '1');
  }

  @Override
  public int player() {
    return side > 0 ? 0 : 1;
  }

  @Override
  public boolean isOver() {
    return stuck || quietPlies >= 100 || ply >= 200;
  }

  @Override
  public float score(int player) {
    if (!stuck || !inCheck()) {
      return 0.5f;
    }
    return player == player() ? 0 : 1;
  }

  @Override
  public void moves(Moves out) {
    generate(out);
  }

  /** Lists the legal moves. Given null, it stops once it has found some. */
  private int generate(Moves out) {
    int count = 0;
    for (int from = 0; from < 64 && (out != null || count == 0); from++) {
      count +=
          switch (board[from] * side) {
            case PAWN -> pawnMoves(from, out);
            case KNIGHT -> knightMoves(from, out);
            case BISHOP -> diagonals(from, 7, out);
            case ROOK -> lines(from, 7, out);
            case QUEEN -> diagonals(from, 7, out) + lines(from, 7, out);
            case KING -> diagonals(from, 1, out) + lines(from, 1, out) + castles(from, out);
            default -> 0;
          };
    }
    return count;
  }

  private int pawnMoves(int from, Moves out) {
    int ahead = from + 8 * side;
    int count = 0;
    if (board[ahead] == 0) {
      count += pawnMove(from, ahead, out);
      if (from / 8 == (side > 0 ? 1 : 6) && board[ahead + 8 * side] == 0) {
        count += offer(from, ahead + 8 * side, 0, out);
      }
    }
    if (from % 8 > 0 && (board[ahead - 1] * side < 0 || ahead - 1 == passed)) {
      count += pawnMove(from, ahead - 1, out);
    }
    if (from % 8 < 7 && (board[ahead + 1] * side < 0 || ahead + 1 == passed)) {
      count += pawnMove(from, ahead + 1, out);
    }
    return count;
  }

  private int pawnMove(int from, int to, Moves out) {
    if (to >= 8 && to < 56) {
      return offer(from, to, 0, out);
    }
    return offer(from, to, QUEEN, out)
        + offer(from, to, ROOK, out)
        + offer(from, to, BISHOP, out)
        + offer(from, to, KNIGHT, out);
  }

  private int knightMoves(int from, Moves out) {
    int count = 0;
    for (int i = 0; i < JUMP_FILES.length; i++) {
      count += slide(from, JUMP_FILES[i], JUMP_RANKS[i], 1, out);
    }
    return count;
  }

  private int diagonals(int from, int reach, Moves out) {
    return slide(from, 1, 1, reach, out)
        + slide(from, 1, -1, reach, out)
        + slide(from, -1, 1, reach, out)
        + slide(from, -1, -1, reach, out);
  }

  private int lines(int from, int reach, Moves out) {
    return slide(from, 1, 0, reach, out)
        + slide(from, -1, 0, reach, out)
        + slide(from, 0, 1, reach, out)
        + slide(from, 0, -1, reach, out);
  }

  private int slide(int from, int right, int up, int reach, Moves out) {
    int count = 0;
    for (int steps = 1; steps <= reach; steps++) {
      int to = step(from, steps * right, steps * up);
      if (to < 0 || board[to] * side > 0) {
        break;
      }
      count += offer(from, to, 0, out);
      if (board[to] != 0) {
        break;
      }
    }
    return count;
  }

  private int castles(int king, Moves out) {
    int rights = castling >> (2 * player());
    int count = 0;
    if ((rights & 1) != 0 && mayCross(king, 1)) {
      count += offer(king, king + 2, 0, out);
    }
    if ((rights & 2) != 0 && board[king - 3] == 0 && mayCross(king, -1)) {
      count += offer(king, king - 2, 0, out);
    }
    return count;
  }

  private boolean mayCross(int king, int way) {
    return board[king + way] == 0
        && board[king + 2 * way] == 0
        && !inCheck()
        && !isAttacked(king + way);
  }

  /** Lists a move and returns 1, unless it leaves the king in check. */
  private int offer(int from, int to, int promotion, Moves out) {
    byte mover = board[from];
    int taken = mover * side == PAWN && to == passed ? to - 8 * side : to;
    byte victim = board[taken];
    board[taken] = 0;
    board[from] = 0;
    board[to] = mover;
    boolean legal = !isAttacked(mover * side == KING ? to : kings[player()]);
    board[to] = 0;
    board[from] = mover;
    board[taken] = victim;
    if (legal && out != null) {
      out.add(from + 64 * to + 4096 * promotion);
    }
    return legal ? 1 : 0;
  }

  private boolean inCheck() {
    return isAttacked(kings[player()]);
  }

  private boolean isAttacked(int square) {
    for (int i = 0; i < JUMP_FILES.length; i++) {
      if (enemyAt(step(square, JUMP_FILES[i], JUMP_RANKS[i])) == KNIGHT) {
        return true;
      }
    }
    return enemyAt(step(square, -1, side)) == PAWN
        || enemyAt(step(square, 1, side)) == PAWN
        || isAttackedAlong(square, 1, 0, ROOK)
        || isAttackedAlong(square, -1, 0, ROOK)
        || isAttackedAlong(square, 0, 1, ROOK)
        || isAttackedAlong(square, 0, -1, ROOK)
        || isAttackedAlong(square, 1, 1, BISHOP)
        || isAttackedAlong(square, 1, -1, BISHOP)
        || isAttackedAlong(square, -1, 1, BISHOP)
        || isAttackedAlong(square, -1, -1, BISHOP);
  }

  private boolean isAttackedAlong(int square, int right, int up, int slider) {
    int next = step(square, right, up);
    int at = next;
    while (at >= 0 && board[at] == 0) {
      at = step(at, right, up);
    }
    int enemy = enemyAt(at);
    return enemy == slider || enemy == QUEEN || (enemy == KING && at == next);
  }

  private int enemyAt(int square) {
    return square < 0 ? 0 : -side * board[square];
  }

  /** Returns -1 off the board. */
  private static int step(int square, int right, int up) {
    int file = (square & 7) + right;
    int rank = (square >> 3) + up;
    return ((file | rank) & ~7) == 0 ? 8 * rank + file : -1;
  }

  @Override
  public void play(int move) {
    int from = move & 63;
    int to = (move >> 6) & 63;
    int piece = board[from] * side;
    quietPlies = piece == PAWN || board[to] != 0 ? 0 : quietPlies + 1;
    if (piece == PAWN && to == passed) {
      board[to - 8 * side] = 0;
    } else if (piece == KING) {
      kings[player()] = to;
      if (Math.abs(to - from) == 2) {
        board[to > from ? from + 3 : from - 4] = 0;
        board[(from + to) / 2] = (byte) (side * ROOK);
      }
    }
    board[to] = (byte) (side * (move >= 4096 ? move >> 12 : piece));
    board[from] = 0;
    passed = piece == PAWN && Math.abs(to - from) == 16 ? (from + to) / 2 : -1;
    castling &= ~(rightsAt(from) | rightsAt(to));
    side = -side;
    ply++;
    stuck = generate(null) == 0;
  }

  private static int rightsAt(int square) {
    return switch (square) {
      case 7 -> 1;
      case 0 -> 2;
      case 4 -> 3;
      case 63 -> 4;
      case 56 -> 8;
      case 60 -> 12;
      default -> 0;
    };
  }

  @Override
  public String moveName(int move) {
    return name(move & 63)
        + name((move >> 6) & 63)
        + LETTERS.substring(move >> 12, (move >> 12) + 1).strip();
  }

  private static String name(int square) {
    return "" + (char) ('a' + square % 8) + (square / 8 + 1);
  }
}
