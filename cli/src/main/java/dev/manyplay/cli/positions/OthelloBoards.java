package dev.manyplay.cli.positions;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import dev.manyplay.games.Othello;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Move lines that begin with an Othello board, and OBF files, which have a board on each line. */
final class OthelloBoards {
  /** Wider than a board, so that one with a square too many or too few is refused as a board. */
  private static final Pattern BOARD =
      Pattern.compile("(?i)\\h*([-.xo*]{48,80})\\h+([xo*])(?!\\w)(.*)");

  private OthelloBoards() {}

  /** Returns the position of a board and the moves after it, or null if the text has no board. */
  static @Nullable Game play(Game start, String text) {
    Matcher board = BOARD.matcher(text);
    if (!(start instanceof Othello) || !board.matches()) {
      return null;
    }
    return Notation.play(Othello.of(board.group(1) + " " + board.group(2)), moves(board));
  }

  /** In OBF a semicolon ends the position, and the moves' values follow. */
  private static String moves(Matcher board) {
    return board.group(3).split(";", 2)[0].stripTrailing();
  }

  static boolean isBoard(String line) {
    return BOARD.matcher(line).matches();
  }

  static MoveLines lines(TextInput input, Comments comments) {
    return () -> next(input, comments);
  }

  private static @Nullable Line next(TextInput input, Comments comments) throws IOException {
    Line line = input.next();
    while (line != null && line.text().stripLeading().startsWith("%")) {
      line = input.next();
    }
    if (line == null) {
      return null;
    }
    String text = comments.strip(line.text());
    Matcher board = BOARD.matcher(text);
    return new Line(
        line.number(),
        board.matches() ? board.group(1) + " " + board.group(2) + moves(board) : text);
  }

  /** Returns a record's board as the start of a move line; nothing for the usual start. */
  static String opening(Game start, String board) {
    Othello position = Othello.of(board);
    if (position.player() == start.player() && position.toString().equals(start.toString())) {
      return "";
    }
    if (!(start instanceof Othello)) {
      throw new IllegalArgumentException("only the game othello can begin from a board");
    }
    String squares = board.replaceAll("\\s", "").replace('*', 'X');
    return squares.substring(0, 64) + " " + squares.substring(64);
  }
}
