import dev.manyplay.*;
import io.github.wolfraam.chessgame.ChessGame;
import io.github.wolfraam.chessgame.board.*;
import io.github.wolfraam.chessgame.move.Move;
import io.github.wolfraam.chessgame.notation.NotationType;
import io.github.wolfraam.chessgame.result.ChessGameResultType;

/** Chess by a library that knows nothing of Manyplay. A game is drawn after so many plies. */
@Rules(players = 2, maxMoves = 256, maxPlies = 200)
public final class Chess implements Game {
  private final ChessGame chess;
  private final int plies;

  public Chess(String fen, int plies) {
    chess = new ChessGame(fen);
    this.plies = plies;
  }

  public int player() {
    return chess.getSideToMove() == Side.WHITE ? 0 : 1;
  }

  public void moves(Moves out) {
    // The library's set has no fixed order.
    chess.getLegalMoves().stream().mapToInt(Chess::number).sorted().forEach(out::add);
  }

  public void play(int move) {
    chess.playMove(move(move));
  }

  public boolean isOver() {
    return chess.getMoves().size() >= plies || chess.getGameResultType() != null;
  }

  public float score(int player) {
    ChessGameResultType result = chess.getGameResultType();
    if (result == null || result == ChessGameResultType.DRAW) {
      return 0.5f;
    }
    return (result == ChessGameResultType.WHITE_WINS) == (player == 0) ? 1 : 0;
  }

  public String moveName(int move) {
    return chess.getNotation(NotationType.UCI, move(move));
  }

  private static int number(Move move) {
    int promotion = move.promotion == null ? 0 : 1 + move.promotion.ordinal();
    return promotion << 12 | move.from.ordinal() << 6 | move.to.ordinal();
  }

  private static Move move(int number) {
    Square[] squares = Square.values();
    PieceType promotion = number >> 12 == 0 ? null : PieceType.values()[(number >> 12) - 1];
    return new Move(squares[number >> 6 & 63], squares[number & 63], promotion);
  }
}
