package dev.manyplay.cli.positions;

import dev.manyplay.cli.io.Cells;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.CsvWriter;
import dev.manyplay.cli.io.SummaryRows;
import dev.manyplay.cli.io.TableReader;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import dev.manyplay.cli.positions.LineLayout.Column;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Positions in a file with no header that names the moves. The user is told what is left out. */
final class HeaderlessMoveLines implements MoveLines {
  private final TextInput input;
  private final Console console;
  private final LineLayout layout;
  private final Comments comments;
  private final SummaryRows summaries;
  private final Set<String> titles = new HashSet<>();
  private final @Nullable Column column;
  private final boolean scoresLast;

  HeaderlessMoveLines(TextInput input, LineLayout layout, @Nullable String chosen, Console console)
      throws IOException {
    this.input = input;
    this.console = console;
    this.layout = layout;
    comments = new Comments(layout);
    String heading = skipTitles();
    List<String> sample =
        input.peek(TableReader.SAMPLE).stream()
            .map(this::content)
            .filter(text -> !titles.contains(text))
            .toList();
    column = chosen == null ? layout.column(sample) : chosenColumn(chosen, sample);
    scoresLast = chosen == null && column == null && layout.endsInScores(sample);
    char delimiter = column == null ? ',' : column.delimiter();
    summaries = new SummaryRows(input, delimiter);
    List<String> header = Objects.requireNonNullElse(Cells.split(heading, delimiter), List.of());
    if (column == null ? Cells.key(heading).matches(NAMES) : header.size() > 1) {
      input.keepLines(text -> Cells.isRow(text, delimiter, header));
    }
    if (chosen == null && column != null) {
      console.note(
          "%s: the moves are read from column %d alone; --column chooses another, or all"
              .formatted(input.name(), column.index() + 1));
    } else if (scoresLast) {
      console.note(input.name() + ": the figure at the end of a line is left out");
    }
  }

  private static @Nullable Column chosenColumn(String chosen, List<String> sample) {
    if (chosen.equalsIgnoreCase("all")) {
      return null;
    }
    if (Integer.parseInt(chosen) < 1) {
      throw new IllegalArgumentException("--column counts from 1");
    }
    char delimiter =
        Cells.DELIMITERS.stream()
            .filter(mark -> sample.stream().anyMatch(text -> text.indexOf(mark) >= 0))
            .findFirst()
            .orElse(' ');
    return new Column(delimiter, Integer.parseInt(chosen) - 1, Integer.MAX_VALUE);
  }

  /** Returns the last title, which may be a header with names that are not known. */
  private String skipTitles() throws IOException {
    String last = "";
    List<Line> lines = input.peek(TableReader.SAMPLE);
    int count = 0;
    while (count < lines.size()
        && layout.isTitle(content(lines.get(count)), content(lines.get(lines.size() - 1)))) {
      count++;
    }
    // With nothing but titles, the first is more likely a wrong move, and is reported as one.
    for (Line title : lines.subList(0, count < lines.size() ? count : 0)) {
      input.next();
      titles.add(content(title));
      last = Cells.key(title.text()).isEmpty() ? last : content(title);
      if (!Cells.key(title.text()).matches(NAMES + "|")) {
        console.note(
            "%s, line %d is taken for a title: %s"
                .formatted(input.name(), title.number(), content(title)));
      }
    }
    return last;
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
    String text = content(line);
    if (column == null) {
      text = scoresLast ? LineLayout.LAST_FIGURE.matcher(text).replaceFirst("") : text;
      return new Line(line.number(), CsvWriter.unguard(text.replace("\"", "")));
    }
    List<String> cells = Cells.read(input, new Line(line.number(), text), column.delimiter());
    summaries.check(line.number(), cells);
    if (column.index() >= cells.size()) {
      throw input.error(line.number(), "the row has no column " + (column.index() + 1));
    }
    if (cells.size() > column.width() && layout.isLegalRow(cells)) {
      throw input.error(
          line.number(), "the row has more columns than those above; choose with --column");
    }
    if (MoveLines.isBlank(cells.get(column.index()))
        && summaries.isDoubtful(cells, column.index())) {
      throw input.error(line.number(), NO_MOVES);
    }
    return MoveLines.fromCell(cells.get(column.index()), input.name(), line.number(), console);
  }

  private String content(Line line) {
    return comments.strip(line.text());
  }
}
