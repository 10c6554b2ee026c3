package dev.manyplay.cli.positions;

import dev.manyplay.cli.io.Cells;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells comments from moves whose names have {@code #} or {@code //} in them. */
final class Comments {
  private static final Pattern MARK = Pattern.compile("(?<![^\\s\\h\"])(#|//)([^\\s\\h]*)");

  /** What {@code match --records} writes after a game's moves. */
  private static final Pattern RESULT = Pattern.compile("\\h#\\hgame\\h\\d+:\\ha\\hin\\hseat");

  private final LineLayout layout;

  Comments(LineLayout layout) {
    this.layout = layout;
  }

  /** Returns the moves of a line that {@code match --records} wrote, and null for any other. */
  static @Nullable String recordedMoves(String line) {
    Matcher result = RESULT.matcher(line);
    return line.indexOf('#') >= 0 && result.find() ? line.substring(0, result.start()) : null;
  }

  /** Returns whether a line that starts like a comment starts with a move. */
  boolean startsWithMove(String line) {
    String recorded = recordedMoves(line);
    if (recorded != null && layout.isLegal(recorded)) {
      return true;
    }
    Matcher mark = MARK.matcher(line);
    return mark.find() && isMove(line, mark);
  }

  /** Returns a line without its comment and the blanks around it. */
  String strip(String line) {
    String recorded = recordedMoves(line);
    if (recorded != null) {
      return Cells.strip(recorded);
    }
    if (line.indexOf('#') >= 0 || line.indexOf('/') >= 0) {
      for (Matcher mark = MARK.matcher(line); mark.find(); ) {
        int at = mark.start();
        if (at > 0 && line.charAt(at - 1) != '"' && !isMove(line, mark)) {
          return Cells.strip(line.substring(0, at));
        }
      }
    }
    return Cells.strip(line);
  }

  private boolean isMove(String line, Matcher mark) {
    // Where moves are known to be named so, one that is not legal must stay an error.
    return (!mark.group(2).isEmpty() && layout.hasFirstMoveStartingWith(mark.group(1)))
        || layout.isLegal(line.substring(0, mark.end()).replace("\"", ""));
  }
}
