package dev.manyplay.cli.positions;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.cli.io.Cells;
import dev.manyplay.cli.io.CsvWriter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Uses a game's rules to tell which parts of a file without a header are moves. Text is left out
 * only where it looks unlike moves, so that a wrong move stays an error.
 */
final class LineLayout {
  /** A number or a result at the end of a line. */
  static final Pattern LAST_FIGURE = Pattern.compile("\\s[-+]?\\d[-\\d.:/]*$");

  private static final int MOST_COLUMNS = 32;
  private static final Pattern WORD = Pattern.compile("\\p{L}{3,}");
  private static final Pattern RULER = Pattern.compile("[-=_*+| ]{3,}");
  private static final Pattern WHOLE = Pattern.compile("[1-9]\\d*");
  private static final Pattern FIGURE = Pattern.compile("[-+]?\\d[-\\d.,:/ ]*");

  /** The place of the moves in a row, from 0, and the most cells that a row was seen to have. */
  record Column(char delimiter, int index, int width) {}

  private final Game start;
  private final List<String> firstMoves;
  private final boolean wordyMoves;

  LineLayout(Game start) {
    this.start = start;
    firstMoves = Notation.legalMoves(start).stream().map(LineLayout::lowerCase).toList();
    wordyMoves = firstMoves.stream().anyMatch(LineLayout::hasWord);
  }

  /** Returns whether a line is a title, given the file's last sampled line. */
  boolean isTitle(String text, String last) {
    if (RULER.matcher(text).matches()) {
      return true;
    }
    if (!hasWord(text) || isSeed(text) || isLegal(text.replace("\"", ""))) {
      return false;
    }
    for (char mark : Cells.DELIMITERS) {
      List<String> cells = Objects.requireNonNullElse(Cells.split(text, mark), List.of());
      // Within a sentence, as in "Round 12 games", a number is no list of moves.
      boolean sentence = mark == ' ' && cells.size() > 2;
      if (cells.stream().limit(sentence ? 1 : MOST_COLUMNS).anyMatch(this::isSeveralMoves)
          && (mark != ' ' || hasWord(last) || isSeveralMoves(cells.get(0)))) {
        return false;
      }
    }
    if (wordyMoves) {
      List<String> words = List.of(lowerCase(text).split("[\\s,;\"]+"));
      return words.stream().noneMatch(firstMoves::contains);
    }
    return firstMoves.stream().noneMatch(lowerCase(text)::startsWith)
        || (!hasWord(last) && WORD.matcher(text).results().count() > 1);
  }

  /** Returns the column of the moves, or null if they take up whole lines. */
  @Nullable Column column(List<String> sample) {
    for (char mark : Cells.DELIMITERS) {
      List<List<String>> rows =
          sample.stream().map(text -> Cells.split(text, mark)).filter(Objects::nonNull).toList();
      int width = rows.stream().mapToInt(List::size).max().orElse(0);
      int index = width < 2 ? -1 : likeliestColumn(rows, width);
      boolean regular = rows.stream().allMatch(cells -> cells.size() == width);
      if (index == 0
          ? restIsNotMoves(rows, mark, regular)
          : index > 0 && (regular || rows.stream().noneMatch(this::isLegalRow))) {
        return new Column(mark, index, width);
      }
    }
    return null;
  }

  /** Returns whether lines end in a score that cannot be a move, as in "f5 d6 c3 +4". */
  boolean endsInScores(List<String> sample) {
    List<String> scored = sample.stream().filter(LAST_FIGURE.asPredicate()).toList();
    return !wordyMoves
        && firstMoves.stream().noneMatch(FIGURE.asMatchPredicate())
        && scored.size() * 2 > sample.size()
        && scored.stream().noneMatch(this::isLegal);
  }

  /** Returns the column with the most text that plays as several moves, or -1. */
  private int likeliestColumn(List<List<String>> rows, int width) {
    int best = -1;
    long bestLength = 0;
    for (int i = 0; i < Math.min(width, MOST_COLUMNS); i++) {
      long length = 0;
      for (List<String> cells : rows) {
        length += i < cells.size() && isSeveralMoves(cells.get(i)) ? cells.get(i).length() : 0;
      }
      if (length > bestLength) {
        best = i;
        bestLength = length;
      }
    }
    return best;
  }

  /** Tells a second column from moves that were merely written in groups, as in "f5d6 c3d3". */
  private boolean restIsNotMoves(List<List<String>> rows, char mark, boolean regular) {
    List<List<String>> wide =
        rows.stream().filter(cells -> cells.size() > 1 && !cells.get(1).isEmpty()).toList();
    boolean spaced = mark != ' ' && rows.stream().anyMatch(cells -> cells.get(0).contains(" "));
    for (List<String> cells : wide) {
      boolean mayBeScore = WHOLE.matcher(cells.get(1)).matches() && (regular || cells.size() == 2);
      if (!mayBeScore && isLegal(cells.get(0) + " " + cells.get(1))) {
        return false;
      }
    }
    if (wide.isEmpty()) {
      return rows.stream().anyMatch(cells -> cells.stream().skip(2).anyMatch(this::isRemark));
    }
    if (spaced || wide.stream().anyMatch(cells -> isRemark(cells.get(1)))) {
      return true;
    }
    boolean groups =
        mark == ' '
            && wide.stream().allMatch(cells -> cells.get(0).length() == cells.get(1).length());
    return regular
        && !groups
        && wide.stream().allMatch(cells -> WHOLE.matcher(cells.get(1)).matches());
  }

  private boolean isRemark(String cell) {
    return FIGURE.matcher(cell).matches()
        ? !WHOLE.matcher(cell).matches()
        : !wordyMoves && hasWord(cell) && !cell.equalsIgnoreCase("pass");
  }

  private boolean isSeveralMoves(String cell) {
    return !cell.isEmpty()
        && !(isSeed(cell) && !cell.contains(" "))
        && !firstMoves.contains(lowerCase(cell))
        && isLegal(cell);
  }

  boolean isLegalRow(List<String> cells) {
    return cells.size() > 1 && isLegal(String.join(" ", cells));
  }

  boolean hasFirstMoveStartingWith(String prefix) {
    return firstMoves.stream().anyMatch(name -> name.startsWith(prefix));
  }

  boolean isLegal(String moves) {
    try {
      PositionReader.after(start, CsvWriter.unguard(moves));
      return true;
    } catch (IllegalArgumentException illegal) {
      return false;
    }
  }

  private static boolean isSeed(String text) {
    return lowerCase(text).startsWith("seed=");
  }

  private static boolean hasWord(String text) {
    return WORD.matcher(text).find();
  }

  private static String lowerCase(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
