package dev.manyplay.cli.io;

import dev.manyplay.cli.io.TextInput.Line;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses the rows of totals and units that spreadsheets put among the data. */
public final class SummaryRows {
  private static final String TOTALS = "(grand ?|sub-? ?)?(total[es]?|sum|summe|suma|somme|gesamt)";
  private static final String STATISTICS = "average|avg|mean|median|count";
  private static final Pattern TOTAL = label(TOTALS);
  private static final Pattern STATISTIC = label(STATISTICS);
  private static final Pattern MENTION =
      Pattern.compile("(?i)\\b(" + TOTALS + "|" + STATISTICS + "|units?)\\b|^[(\\[].*[)\\]]$");
  private static final Pattern NUMBER = Pattern.compile("[-+]?[.,]?\\d.*");

  private final TextInput input;
  private final char delimiter;
  private long rows;

  public SummaryRows(TextInput input, char delimiter) {
    this.input = input;
    this.delimiter = delimiter;
  }

  private static Pattern label(String words) {
    return Pattern.compile("(?i)[*\\s]*(" + words + ")[*.]*(\\s*:.*|\\s+[(\\d].*)?");
  }

  /** Sees every row in turn, and refuses one that is labelled as a total. */
  public void check(long line, List<String> cells) throws IOException {
    rows++;
    String label = label(cells);
    // "Average" may well be a name or a level, so it counts only where a summary would be.
    if (TOTAL.matcher(label).matches() || (STATISTIC.matcher(label).matches() && isLast())) {
      throw input.error(
          line,
          "\"" + label + "\" looks like a row of totals; delete it, or rename it if it is data");
    }
  }

  /**
   * Returns whether the row last checked may be totals, units or a comment. That takes little
   * evidence, so ask only about a row that lacks its value in column {@code main}.
   */
  public boolean isDoubtful(List<String> cells, int main) throws IOException {
    String label = label(cells);
    if (label.startsWith("#") || MENTION.matcher(label).find()) {
      return true;
    }
    return rows == 1 ? hasTextAboveNumbers(cells, main) : cells.get(0).isEmpty() && isLast();
  }

  private boolean hasTextAboveNumbers(List<String> cells, int main) throws IOException {
    List<Line> next = input.peek(1);
    List<String> below = next.isEmpty() ? null : Cells.split(next.get(0).text(), delimiter);
    if (below == null || cells.stream().anyMatch(NUMBER.asMatchPredicate())) {
      return false;
    }
    for (int i = 0; i < Math.min(cells.size(), below.size()); i++) {
      if (i != main && !cells.get(i).isEmpty() && NUMBER.matcher(below.get(i)).matches()) {
        return true;
      }
    }
    return false;
  }

  private boolean isLast() throws IOException {
    return input.peek(1).isEmpty();
  }

  private static String label(List<String> cells) {
    return cells.stream()
        .filter(cell -> !cell.isEmpty() && !cell.equals("-"))
        .findFirst()
        .orElse("");
  }
}
