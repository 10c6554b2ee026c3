package dev.manyplay.cli;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.cli.io.Cells;
import dev.manyplay.cli.io.Csv;
import dev.manyplay.cli.io.TableReader;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Positions in a file with no header that names the moves. The rules tell titles from moves, and "4
 * 4 5 3" from moves with a score after them, "4453 1". The user is told what is left out.
 */
final class BareLines implements MoveLines {
  private static final int WHOLE_LINE = -1;
  private static final Pattern WORD = Pattern.compile("\\p{L}{3,}|^[-=_*+| ]{3,}$");
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+([.,]\\d+)?");
  private static final Pattern REMARK = Pattern.compile("\\s(#|//).*");

  private final TextInput input;
  private final Game start;
  private final List<String> firstMoves;
  private final List<String> titles = new ArrayList<>();
  private char delimiter = ' ';
  private int column = WHOLE_LINE;

  /** The cells in a row, where the column was a guess that later rows must bear out. */
  private int width;

  BareLines(TextInput input, Game start, @Nullable String chosen, Console console)
      throws IOException {
    this.input = input;
    this.start = start;
    firstMoves = Notation.legalMoves(start).stream().map(BareLines::lowerCase).toList();
    skipTitles(console);
    List<String> sample =
        input.peek(TableReader.SAMPLE).stream()
            .map(BareLines::content)
            .filter(text -> !titles.contains(text))
            .toList();
    if (chosen == null) {
      guessColumn(sample);
      if (column != WHOLE_LINE) {
        console.note(
            "%s: the moves are read from column %d alone; --column chooses another, or all"
                .formatted(input.name(), column + 1));
      }
    } else if (!chosen.equalsIgnoreCase("all")) {
      column = Integer.parseInt(chosen) - 1;
      if (column < 0) {
        throw new IllegalArgumentException("--column counts from 1");
      }
      delimiter =
          Cells.DELIMITERS.stream()
              .filter(mark -> sample.stream().allMatch(text -> text.indexOf(mark) >= 0))
              .findFirst()
              .orElse(' ');
    }
  }

  private void skipTitles(Console console) throws IOException {
    List<Line> lines = input.peek(TableReader.SAMPLE);
    int count = 0;
    while (count < lines.size() && isTitle(content(lines.get(count)))) {
      count++;
    }
    // With nothing but titles, the first is more likely a wrong move, and is reported as one.
    for (Line title : lines.subList(0, count < lines.size() ? count : 0)) {
      input.next();
      titles.add(content(title));
      if (!Cells.key(title.text()).matches(NAMES)) {
        console.note(
            "%s, line %d is taken for a title: %s"
                .formatted(input.name(), title.number(), content(title)));
      }
    }
  }

  /** A title has words, and neither starts with a move nor has a cell of several moves. */
  private boolean isTitle(String text) {
    String bare = unquote(text);
    if (!WORD.matcher(bare).find() || isLegal(bare)) {
      return false;
    }
    if (firstMoves.stream().anyMatch(lowerCase(bare)::startsWith)
        && !bare.matches("\\d+\\s+\\p{L}{4,}.*")) {
      return false;
    }
    for (char mark : Cells.DELIMITERS) {
      List<String> cells = Cells.split(text, mark);
      if (cells != null
          && (mark != ' ' || cells.size() == 2)
          && cells.stream().anyMatch(this::isSeveralMoves)) {
        return false;
      }
    }
    return true;
  }

  private void guessColumn(List<String> sample) {
    for (char mark : Cells.DELIMITERS) {
      List<List<String>> rows = new ArrayList<>();
      for (String text : sample) {
        List<String> cells = Cells.split(text, mark);
        if (cells != null) {
          rows.add(cells);
        }
      }
      if (rows.stream().allMatch(cells -> cells.size() < 2)) {
        continue;
      }
      int best = likeliestColumn(rows);
      if (best != WHOLE_LINE && hasOtherColumns(rows, best, mark)) {
        delimiter = mark;
        column = best;
        width = rows.stream().mapToInt(List::size).max().orElse(0);
        return;
      }
    }
  }

  /** Returns the column with the most text that plays as several moves. */
  private int likeliestColumn(List<List<String>> rows) {
    int best = WHOLE_LINE;
    long bestLength = 0;
    int columns = rows.stream().mapToInt(List::size).max().orElse(0);
    for (int i = 0; i < Math.min(columns, 32); i++) {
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

  /** Tells columns from moves that were merely written in groups, as in "f5d6 c3d3". */
  private boolean hasOtherColumns(List<List<String>> rows, int moves, char mark) {
    int wide = 0;
    int legal = 0;
    boolean numbers = true;
    for (List<String> cells : rows) {
      if (cells.stream().filter(cell -> !cell.isEmpty()).count() > 1) {
        wide++;
        legal += isLegal(String.join(" ", cells)) ? 1 : 0;
        for (int i = 0; i < cells.size(); i++) {
          numbers &= i == moves || NUMBER.matcher(cells.get(i)).matches();
        }
      }
    }
    int columns = rows.get(0).size();
    boolean regular = rows.stream().allMatch(cells -> cells.size() == columns);
    boolean groups =
        mark == ' ' && rows.stream().allMatch(cells -> areGroups(cells)) && legal == wide;
    if (wide == 0 || groups) {
      return false;
    }
    if (regular && (numbers || (mark != ' ' && legal < wide))) {
      return true;
    }
    boolean scores = numbers && legal < wide;
    // Otherwise only a rest that is not moves will do, or a wrong move would cut its line short.
    return rows.stream()
        .allMatch(
            cells ->
                cells.size() > moves
                    && isLegal(cells.get(moves))
                    && (cells.size() == 1
                        || moves > 0
                        || isRemark(cells.get(0), cells.get(1))
                        || (scores && cells.size() == 2)));
  }

  private static boolean areGroups(List<String> cells) {
    int length = cells.get(0).length();
    return cells.size() > 2
            && cells.subList(0, cells.size() - 1).stream().allMatch(c -> c.length() == length)
        || (cells.size() == 2 && cells.get(1).length() == length && length > 1);
  }

  private boolean isRemark(String moves, String rest) {
    if (rest.isEmpty() || rest.matches("[-+]\\d.*|0|\\d+[.:]\\d.*|\\d+-\\d+")) {
      return !isLegal(moves + " " + rest) || rest.isEmpty();
    }
    // Where moves are words themselves, another word is more likely a misspelt move.
    return WORD.matcher(rest).find() && !WORD.matcher(moves).find() && !isLegal(moves + " " + rest);
  }

  private boolean isSeveralMoves(String cell) {
    return !cell.isEmpty() && !firstMoves.contains(lowerCase(cell)) && isLegal(cell);
  }

  private boolean isLegal(String moves) {
    try {
      Positions.after(start, Csv.unguard(moves));
      return true;
    } catch (IllegalArgumentException illegal) {
      return false;
    }
  }

  @Override
  public @Nullable Line next() throws IOException {
    Line line = input.next();
    while (line != null && titles.contains(content(line))) {
      line = input.next();
    }
    if (line == null) {
      return null;
    }
    if (column == WHOLE_LINE) {
      return new Line(line.number(), unquote(content(line)));
    }
    List<String> cells = Cells.read(input, new Line(line.number(), content(line)), delimiter);
    if (column >= cells.size()) {
      throw input.error(line.number(), "the row has no column " + (column + 1));
    }
    if (width > 0 && cells.size() > width && isLegal(String.join(" ", cells))) {
      throw input.error(
          line.number(), "the row has more columns than those above; choose with --column");
    }
    return new Line(line.number(), Csv.unguard(cells.get(column)));
  }

  private static String content(Line line) {
    String text = line.text();
    boolean remark = text.indexOf('#') >= 0 || text.indexOf('/') >= 0;
    return Cells.strip(remark ? REMARK.matcher(text).replaceFirst("") : text);
  }

  private static String unquote(String text) {
    return Csv.unguard(text.replace("\"", ""));
  }

  private static String lowerCase(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
