package dev.manyplay.cli.io;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.cli.io.TextInput.Line;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Streams the rows of a table with named columns: CSV with any common delimiter, JSON Lines, or a
 * JSON array. Titles above the header, repeated headers and other columns are passed over, and a
 * row of totals is refused.
 *
 * <p>A column is named without regard to case and punctuation, and {@code "px|x"} names one that
 * goes by either name.
 */
public final class TableReader {
  /** The lines at the start of a file from which its form is told. */
  public static final int SAMPLE = 1000;

  private static final int MOST_TITLE_LINES = 50;

  /** The line that names the columns. */
  public record Header(Line line, char delimiter, List<String> keys) {
    /** Finds the first line near the start whose {@link Cells#key keys} pass the test. */
    public static @Nullable Header find(TextInput input, Predicate<List<String>> test)
        throws IOException {
      for (Line line : input.peek(MOST_TITLE_LINES)) {
        Header best = null;
        for (char delimiter : Cells.DELIMITERS) {
          List<String> cells = Cells.split(line.text(), delimiter);
          List<String> keys = cells == null ? List.of() : cells.stream().map(Cells::key).toList();
          boolean better = best == null || (delimiter != ' ' && keys.size() > best.keys.size());
          if (better && test.test(keys)) {
            best = new Header(line, delimiter, keys);
          }
        }
        if (best != null) {
          return best;
        }
      }
      return null;
    }
  }

  private final TextInput input;
  private final @Nullable JsonInput json;
  private final LocalizedNumbers numbers = new LocalizedNumbers();
  private final Map<String, Integer> indexes = new HashMap<>();
  private List<String> keys = List.of();
  private List<String> names = List.of();
  private String headerText = "";
  private char delimiter;
  private List<String> cells = List.of();
  private @Nullable SummaryRows summaries;
  private long line;

  /** Finds the header, which is the first line that has all the required columns. */
  public TableReader(TextInput input, String... required) throws IOException {
    this.input = input;
    json = JsonInput.isAt(input) ? new JsonInput(input) : null;
    if (json == null) {
      Header header = Header.find(input, found -> missing(found, required).isEmpty());
      if (header == null) {
        throw noHeader(required);
      }
      startAfter(header);
    }
  }

  /** Reads the rows under a header that the caller has found. */
  public TableReader(TextInput input, Header header) throws IOException {
    this.input = input;
    json = null;
    startAfter(header);
  }

  private void startAfter(Header header) throws IOException {
    keys = header.keys();
    delimiter = header.delimiter();
    headerText = header.line().text();
    names = Objects.requireNonNull(Cells.split(headerText, delimiter));
    Line skipped;
    do {
      skipped = input.next();
    } while (skipped != null && skipped.number() < header.line().number());
    input.keepLines(text -> Cells.isRow(text, delimiter, names));
    summaries = new SummaryRows(input, delimiter);
    for (Line coming : input.peek(SAMPLE)) {
      numbers.observe(Objects.requireNonNullElse(Cells.split(coming.text(), delimiter), List.of()));
    }
  }

  private IllegalArgumentException noHeader(String[] required) throws IOException {
    if (input.peek(1).isEmpty()) {
      return new IllegalArgumentException(input.name() + " is empty");
    }
    for (int lacking = 1; lacking < required.length; lacking++) {
      int allowed = lacking;
      Header nearest = Header.find(input, found -> missing(found, required).size() == allowed);
      if (nearest != null) {
        String names = String.join(", ", missing(nearest.keys(), required));
        return input.error(nearest.line().number(), "the header lacks the column " + names);
      }
    }
    return new IllegalArgumentException(
        input.name() + " needs a header with " + String.join(", ", missing(List.of(), required)));
  }

  private static List<String> missing(List<String> keys, String[] required) {
    return Arrays.stream(required)
        .filter(column -> indexOf(keys, column) < 0)
        .map(TableReader::label)
        .toList();
  }

  /** Returns the place of a column among a header's keys, or -1. */
  public static int indexOf(List<String> keys, String column) {
    for (String name : column.split("\\|", -1)) {
      int index = keys.indexOf(Cells.key(name));
      if (index >= 0) {
        return index;
      }
    }
    return -1;
  }

  private static String label(String column) {
    return column.split("\\|", -1)[0];
  }

  /** Moves to the next row, and returns whether there is one. */
  public boolean next() throws IOException {
    if (json != null) {
      return nextObject(json);
    }
    Line next = input.next();
    while (next != null && next.text().equals(headerText)) {
      next = input.next();
    }
    if (next == null) {
      return false;
    }
    line = next.number();
    cells = Cells.read(input, next, delimiter);
    if (cells.stream().skip(keys.size()).anyMatch(cell -> !cell.isEmpty())) {
      throw error(
          "the row has %d cells, but the header has %d; quote a cell that holds '%s'"
              .formatted(cells.size(), keys.size(), delimiter));
    }
    Objects.requireNonNull(summaries).check(line, cells);
    return true;
  }

  /**
   * Returns whether a row that lacks its value in this column may be totals, units or a comment.
   */
  public boolean isDoubtful(String column) throws IOException {
    return summaries != null && summaries.isDoubtful(cells, locate(column));
  }

  private boolean nextObject(JsonInput source) throws IOException {
    JsonNode object = source.nextRecord();
    if (object == null) {
      return false;
    }
    line = source.line();
    if (!object.isObject()) {
      throw error("a row must be a JSON object");
    }
    keys = new ArrayList<>();
    names = new ArrayList<>();
    cells = new ArrayList<>();
    indexes.clear();
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      JsonNode value = member.getValue();
      names.add(member.getKey());
      keys.add(Cells.key(member.getKey()));
      cells.add(value.isContainerNode() ? value.toString() : Cells.strip(value.asText("")));
    }
    return true;
  }

  /** Returns the line where the row starts. */
  public long line() {
    return line;
  }

  /** Returns an error that names the file and the row's line. */
  public IllegalArgumentException error(String problem) {
    boolean hash = json == null && !cells.isEmpty() && cells.get(0).startsWith("#");
    return input.error(
        line, hash ? problem + " (a # line with the header's number of fields is a row)" : problem);
  }

  /** Returns the columns' names as the file spells them; in JSON, those of the current row. */
  public List<String> names() {
    return Collections.unmodifiableList(names);
  }

  /** Returns the row's cells, in the order of {@link #names}. The last ones may be missing. */
  public List<String> cells() {
    return Collections.unmodifiableList(cells);
  }

  /** Returns whether the row has a value in this column. */
  public boolean has(String column) {
    return !text(column).isEmpty();
  }

  /** Returns a cell of the row; empty if it has none in this column. */
  public String text(String column) {
    int index = indexes.computeIfAbsent(column, this::locate);
    return index >= 0 && index < cells.size() ? cells.get(index) : "";
  }

  /** Returns whether the row ends before this column, rather than leaving it empty. */
  public boolean endsBefore(String column) {
    return indexes.computeIfAbsent(column, this::locate) >= cells.size();
  }

  private int locate(String column) {
    int index = indexOf(keys, column);
    if (index >= 0 && keys.lastIndexOf(keys.get(index)) != index) {
      throw error("two columns are named " + label(column));
    }
    return index;
  }

  /** Returns a finite number, rounded once from its digits. */
  public float getFloat(String column) {
    float value = Float.parseFloat(number(column));
    if (Float.isInfinite(value)) {
      throw badCell(column, "is too large");
    }
    return value;
  }

  public int getInt(String column) {
    try {
      return new BigDecimal(number(column)).intValueExact();
    } catch (ArithmeticException | NumberFormatException e) {
      throw badCell(column, "is not a whole number of 32 bits");
    }
  }

  private String number(String column) {
    if (!has(column)) {
      throw error(label(column) + " has no value");
    }
    try {
      return numbers.normalize(text(column));
    } catch (NumberFormatException e) {
      throw badCell(column, String.valueOf(e.getMessage()));
    }
  }

  private IllegalArgumentException badCell(String column, String problem) {
    return error("%s \"%s\" %s".formatted(label(column), text(column), problem));
  }
}
