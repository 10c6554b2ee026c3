package dev.manyplay.cli.positions;

import dev.manyplay.Game;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import dev.manyplay.games.Othello;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognizes the formats of other game programs: OBF, PGN, GGF and SGF. */
final class GameFiles {
  private static final int MOST_TITLE_LINES = 8;

  private GameFiles() {}

  /** Returns the file's positions, or null if it is in none of these formats. */
  static @Nullable MoveLines open(TextInput input, Game start, Comments comments, Console console)
      throws IOException {
    List<Line> first = input.peek(MOST_TITLE_LINES + 1);
    for (int titles = 0; titles < first.size(); titles++) {
      String text = first.get(titles).text();
      MoveLines lines = null;
      if (PgnGames.isTag(text)) {
        lines = new PgnGames(input, start);
      } else if (SgfGames.isStart(text)) {
        lines = new SgfGames(input, start, console);
      } else if (start instanceof Othello && OthelloBoards.isBoard(text)) {
        lines = OthelloBoards.lines(input, comments);
      }
      if (lines != null) {
        // Only words are titles: a line of moves, or a damaged record, must not vanish.
        for (int i = 0; i < titles && isTitle(first.get(i).text(), start); i++) {
          input.next();
          console.note(
              "%s, line %d is left out as a title".formatted(input.name(), first.get(i).number()));
        }
        return lines;
      }
      if (!isTitle(text, start) && !text.startsWith("%")) {
        return null;
      }
    }
    return null;
  }

  private static boolean isTitle(String text, Game start) {
    return text.matches("(?i)(?!\\h*[a-z]\\d)[^\\[\\]{}]*\\p{L}{3}[^\\[\\]{}]*")
        && !text.matches("(?i).*[-.xo*]{16}.*[xo].*")
        && !new LineLayout(start).isLegal(text);
  }
}
