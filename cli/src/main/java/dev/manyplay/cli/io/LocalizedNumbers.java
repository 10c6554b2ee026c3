package dev.manyplay.cli.io;

import java.util.List;
import java.util.regex.Pattern;

/** Rewrites a table's numbers, with their decimal commas and digit groups, as Java reads them. */
final class LocalizedNumbers {
  private static final Pattern PLAIN =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
  private static final Pattern COMMA = Pattern.compile("[-+]?\\d*,\\d+([eE][-+]?\\d+)?");
  private static final Pattern COMMA_GROUPS =
      Pattern.compile("[-+]?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d*)?");
  private static final Pattern POINT_GROUPS =
      Pattern.compile("[-+]?[1-9]\\d{0,2}(\\.\\d{3})+(,\\d*)?");
  private static final Pattern OTHER_GROUPS =
      Pattern.compile("[-+]?[1-9]\\d{0,2}([ '_\u00A0\u202F\u2019]\\d{3})+([.,]\\d*)?");

  private boolean decimalComma;
  private boolean decimalPoint;

  /** Learns the table's decimal mark from those cells that can mean only one thing. */
  void observe(List<String> cells) {
    for (String cell : cells) {
      decimalComma |= readsWithComma(cell) && !readsWithPoint(cell);
      decimalPoint |= readsWithPoint(cell) && !readsWithComma(cell) && cell.contains(".");
    }
  }

  /**
   * Returns the number in Java's form.
   *
   * @throws NumberFormatException saying what is wrong with it
   */
  String normalize(String cell) {
    String text = CsvWriter.unguard(cell).replace('\u2212', '-');
    if (!decimalComma && PLAIN.matcher(text).matches()) {
      return text;
    }
    if (OTHER_GROUPS.matcher(text).matches()) {
      return text.replaceAll("[^-+.,\\d]", "").replace(',', '.');
    }
    boolean comma = readsWithComma(text);
    boolean point = readsWithPoint(text);
    if (comma && point && decimalComma == decimalPoint) {
      throw new NumberFormatException(
          "could be a fraction or thousands; write it without a thousands separator, or add a"
              + " decimal place");
    }
    if (comma && (!point || decimalComma)) {
      return text.replace(".", "").replace(',', '.');
    }
    if (point) {
      return text.replace(",", "");
    }
    throw new NumberFormatException("is not a number");
  }

  private static boolean readsWithComma(String text) {
    return COMMA.matcher(text).matches() || POINT_GROUPS.matcher(text).matches();
  }

  private static boolean readsWithPoint(String text) {
    return PLAIN.matcher(text).matches() || COMMA_GROUPS.matcher(text).matches();
  }
}
