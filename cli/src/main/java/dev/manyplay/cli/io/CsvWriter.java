package dev.manyplay.cli.io;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV under a header, so that a spreadsheet takes text as text. */
public final class CsvWriter {
  /** A formula, a comment, or digits that a spreadsheet would round or strip of their zeros. */
  private static final Pattern AT_RISK =
      Pattern.compile(
          "(?s)\\s*([-=+@\uFF0D\uFF1D\uFF0B\uFF20]|//|```).*|['\t\r].*"
              + "|\\d{12,}|0\\d+|\\d+\\.\\d*0|\\d+(\\.\\d+)?[eE]\\+?\\d+");

  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d{0,10})([.,]\\d+([eE]\\d+)?)?([eE][-+]\\d+)?");

  private final CSVPrinter printer;
  private List<String> columns = List.of();

  public CsvWriter(Writer out) throws IOException {
    printer = new CSVPrinter(out, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get());
  }

  /** Writes a row. The first row's names make the header. */
  public void row(NamedValues row) throws IOException {
    Map<String, @Nullable Object> cells = row.flat();
    if (columns.isEmpty()) {
      columns = List.copyOf(cells.keySet());
      printer.printRecord(columns.stream().map(CsvWriter::guard));
    }
    List<Object> values = new ArrayList<>();
    for (String column : columns) {
      Object value = cells.get(column);
      values.add(value == null ? "" : value instanceof String text ? guard(text) : value);
    }
    printer.printRecord(values);
  }

  /** Writes cells as they are; those with users' text must have been through {@link #guardCell}. */
  public void cells(Object... cells) throws IOException {
    printer.printRecord(cells);
  }

  /** Marks a cell that was read from a table, unless it is a number or has its mark already. */
  public static String guardCell(String cell) {
    return cell.startsWith("'") || NUMBER.matcher(cell).matches() ? cell : guard(cell);
  }

  private static String guard(String text) {
    return AT_RISK.matcher(text).matches() ? "'" + text : text;
  }

  /** Removes the apostrophe that marks a cell as text. */
  public static String unguard(String cell) {
    return cell.startsWith("'") ? cell.substring(1) : cell;
  }
}
