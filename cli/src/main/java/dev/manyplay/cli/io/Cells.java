package dev.manyplay.cli.io;

import dev.manyplay.cli.io.TextInput.Line;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.jspecify.annotations.Nullable;

/** Splits the rows of a table into cells. */
public final class Cells {
  /** The delimiters to try, in order. A space stands for any run of blanks. */
  public static final List<Character> DELIMITERS = List.of('\t', ';', ',', '|', ' ');

  private static final int MOST_LINES_IN_A_ROW = 200;

  private Cells() {}

  /** Returns the cells of a line, stripped, or null if its quotes do not pair up. */
  public static @Nullable List<String> split(String line, char delimiter) {
    List<String> cells = new ArrayList<>();
    if (line.indexOf('"') >= 0) {
      CSVFormat format =
          CSVFormat.DEFAULT
              .builder()
              .setDelimiter(delimiter)
              .setIgnoreSurroundingSpaces(true)
              .setTrailingData(true)
              .get();
      try (CSVParser parser = CSVParser.parse(line, format)) {
        parser.forEach(record -> record.forEach(cell -> cells.add(strip(cell))));
      } catch (IOException | UncheckedIOException unpaired) {
        return null;
      }
      return cells;
    }
    int start = 0;
    for (int i = 0; i <= line.length(); i++) {
      if (i == line.length()
          || (delimiter == ' ' ? isBlank(line.charAt(i)) : line.charAt(i) == delimiter)) {
        if (delimiter != ' ' || i > start) {
          cells.add(strip(line.substring(start, i)));
        }
        start = i + 1;
      }
    }
    return cells;
  }

  /** Returns the cells of the row that starts at {@code first}; a quoted cell may span lines. */
  public static List<String> read(TextInput input, Line first, char delimiter) throws IOException {
    String text = first.text();
    for (int lines = 1; lines < MOST_LINES_IN_A_ROW; lines++) {
      List<String> cells = split(text, delimiter);
      if (cells != null) {
        return cells;
      }
      Line more = input.nextRaw();
      if (more == null) {
        break;
      }
      text = text + "\n" + more.text();
    }
    throw input.error(first.number(), "a quotation mark is never closed");
  }

  /** Returns whether a line that looks like a comment is a row of the table under this header. */
  public static boolean isRow(String line, char delimiter, List<String> header) {
    List<String> cells = split(line, delimiter);
    if (cells == null) {
      // A quoted cell goes on in the next line.
      return line.matches("\\h*\"?[#,;].*");
    }
    if (filled(cells) == 0 || cells.get(0).startsWith("//") || cells.get(0).startsWith("```")) {
      return false;
    }
    // Where no delimiter marks the fields, any sentence could have the right number of them.
    if ((delimiter == ' ' || header.size() == 1) && !cells.get(0).matches("#[\\p{L}\\p{N}].*")) {
      return false;
    }
    return cells.size() == header.size()
        || filled(cells) == filled(header)
        || cells.get(0).isEmpty();
  }

  /** Returns the number of cells without the empty ones at the end. */
  private static int filled(List<String> cells) {
    int count = cells.size();
    while (count > 0 && cells.get(count - 1).isEmpty()) {
      count--;
    }
    return count;
  }

  /** Returns a column's name without what people vary: case, spaces and punctuation. */
  public static String key(String name) {
    StringBuilder key = new StringBuilder();
    name.toLowerCase(Locale.ROOT)
        .codePoints()
        .filter(Character::isLetterOrDigit)
        .forEach(key::appendCodePoint);
    return key.toString();
  }

  /** Removes blanks from both ends, no-break spaces among them. */
  public static String strip(String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && isBlank(cell.charAt(start))) {
      start++;
    }
    while (start < end && isBlank(cell.charAt(end - 1))) {
      end--;
    }
    return cell.substring(start, end);
  }

  static boolean isBlank(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }
}
