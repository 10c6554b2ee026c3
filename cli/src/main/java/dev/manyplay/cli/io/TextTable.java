package dev.manyplay.cli.io;

import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints rows in aligned columns. A long table streams, with the widths of its first rows. */
public final class TextTable {
  private static final int ROWS_MEASURED = 1000;
  private static final Pattern FIGURE = Pattern.compile("|-|[-+]?[\\d,.]+ ?(%|x|[mu]?s|[kMG]?/s)?");

  private final Writer out;
  private final List<List<String>> pending = new ArrayList<>();
  private List<String> columns = List.of();
  private int[] widths = {};
  private boolean[] textual = {};

  public TextTable(Writer out) {
    this.out = out;
  }

  /** Returns a whole table, without a line end after it. */
  public static String of(List<NamedValues> rows) throws IOException {
    StringWriter text = new StringWriter();
    TextTable table = new TextTable(text);
    for (NamedValues row : rows) {
      table.row(row);
    }
    table.finish();
    return text.toString().stripTrailing();
  }

  /** Adds a row. The first row's names make the header. Columns of figures align to the right. */
  public void row(NamedValues row) throws IOException {
    Map<String, @Nullable Object> cells = row.flat();
    if (columns.isEmpty()) {
      columns = List.copyOf(cells.keySet());
      pending.add(columns);
    }
    pending.add(columns.stream().map(column -> format(cells.get(column))).toList());
    if (pending.size() > ROWS_MEASURED) {
      finish();
    }
  }

  /** Prints the rows that are still held back. */
  public void finish() throws IOException {
    if (widths.length == 0) {
      measure();
    }
    for (List<String> cells : pending) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String cell = cells.get(i);
        String padding = " ".repeat(Math.max(widths[i] - cell.length(), 0));
        line.append(textual[i] ? cell + padding : padding + cell).append("  ");
      }
      out.append(line.toString().stripTrailing()).append(System.lineSeparator());
    }
    pending.clear();
  }

  private void measure() {
    widths = new int[columns.size()];
    textual = new boolean[columns.size()];
    for (int row = 0; row < pending.size(); row++) {
      for (int i = 0; i < widths.length; i++) {
        String cell = pending.get(row).get(i);
        widths[i] = Math.max(widths[i], cell.length());
        textual[i] |= row > 0 && !FIGURE.matcher(cell).matches();
      }
    }
  }

  /** Formats a value for people: counts with separators, fractions to four places. */
  public static String format(@Nullable Object value) {
    if (value instanceof Double || value instanceof Float) {
      return String.format(Locale.ROOT, "%.4f", ((Number) value).doubleValue());
    }
    if (value instanceof Long || value instanceof Integer) {
      return String.format(Locale.ROOT, "%,d", ((Number) value).longValue());
    }
    if (value instanceof Boolean yes) {
      return yes ? "yes" : "no";
    }
    return value == null ? "" : value.toString().replaceAll("\\p{Cntrl}+", " ");
  }

  public static String percent(double fraction) {
    return Double.isFinite(fraction) ? String.format(Locale.ROOT, "%.2f%%", 100 * fraction) : "-";
  }

  public static String times(double ratio) {
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }

  /** Formats a time in the unit that suits it. */
  public static String time(double seconds) {
    if (seconds < 1e-3) {
      return String.format(Locale.ROOT, "%.1f us", seconds * 1e6);
    }
    return seconds < 1
        ? String.format(Locale.ROOT, "%.1f ms", seconds * 1e3)
        : String.format(Locale.ROOT, "%.2f s", seconds);
  }

  /** Formats a count a second. */
  public static String rate(double perSecond) {
    if (!Double.isFinite(perSecond)) {
      return "-";
    }
    return perSecond < 1e6
        ? String.format(Locale.ROOT, "%,.1f k/s", perSecond / 1e3)
        : String.format(Locale.ROOT, "%,.1f M/s", perSecond / 1e6);
  }
}
