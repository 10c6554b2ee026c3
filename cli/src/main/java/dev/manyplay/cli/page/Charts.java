package dev.manyplay.cli.page;

import dev.manyplay.Report;
import dev.manyplay.cli.io.Html;
import dev.manyplay.cli.io.TextTable;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/** Draws charts as inline SVG. Colours come from the page's style. */
public final class Charts {
  private static final double LEFT = 80;
  private static final double WIDTH = 690;
  private static final double TOP = 14;
  private static final double HEIGHT = 250;
  private static final double ROW = 32;
  private static final int COLOURS = 6;
  private static final int TIME_TICKS = 5;

  private static final double LABEL_WIDTH = 110;
  private static final int LONGEST_LABEL = 28;

  /** Beyond this many, a line's dots would hide it. */
  private static final int MOST_DOTS = 100;

  public record Dot(double x, double y) {}

  public record Line(String label, List<Dot> dots) {}

  /** A value with its interval, and the number of its colour. */
  public record Interval(String label, double value, double low, double high, int colour) {}

  private final StringBuilder out = new StringBuilder();

  private Charts(String title, double height) {
    put("<svg viewBox=\"0 0 800 %.0f\" role=\"img\" aria-label=\"%s\">", height, title);
  }

  /** Plots rollouts a second against a count, both on logarithmic axes. */
  public static String rates(String counted, int base, List<Line> lines) {
    Axis across = Axis.Logarithmic.over(range(lines, Dot::x), base, "");
    Axis up = Axis.Logarithmic.over(range(lines, Dot::y), 10, "/s");
    return plot("rollouts a second", counted, across, up, lines, TextTable::rate);
  }

  /** Plots values against the number of a round, both on linear axes. */
  public static String byRound(String what, String unit, boolean withZero, List<Line> lines) {
    DoubleSummaryStatistics values = range(lines, Dot::y);
    if (withZero || values.getCount() == 0) {
      values.accept(0);
    }
    Axis across = Axis.Linear.over(0, Math.max(1, range(lines, Dot::x).getMax()), 1, "");
    Axis up = Axis.Linear.over(values.getMin(), values.getMax(), 0.001, unit);
    return plot(what, "round", across, up, lines, value -> TextTable.format(value) + unit);
  }

  private static DoubleSummaryStatistics range(List<Line> lines, ToDoubleFunction<Dot> value) {
    return lines.stream()
        .flatMap(line -> line.dots.stream())
        .mapToDouble(value)
        .summaryStatistics();
  }

  private static String plot(
      String what,
      String counted,
      Axis across,
      Axis up,
      List<Line> lines,
      DoubleFunction<String> wording) {
    Charts chart = new Charts(what + " by " + counted, TOP + HEIGHT + 44);
    chart.grid(across, up, counted);
    StringBuilder legend = new StringBuilder();
    for (int i = 0; i < lines.size(); i++) {
      chart.line(lines.get(i), "c" + i % COLOURS, across, up, wording);
      legend.append(key("c" + i % COLOURS, lines.get(i).label));
    }
    return chart.out + "</svg>\n<p>" + legend + "</p>";
  }

  private void grid(Axis across, Axis up, String counted) {
    for (double tick : across.ticks()) {
      column(LEFT + WIDTH * across.part(tick), TOP + HEIGHT, across.label(tick));
    }
    for (double tick : up.ticks()) {
      double y = TOP + HEIGHT * (1 - up.part(tick));
      put("<path class=\"grid\" d=\"M%.1f %.1fh%.1f\"/>", LEFT, y, WIDTH);
      text(LEFT - 8, y + 4, "end", up.label(tick));
    }
    text(LEFT + WIDTH / 2, TOP + HEIGHT + 38, "middle", counted);
  }

  /** Draws a bar for the count of each whole value. There must be one. */
  public static String histogram(String what, String value, SortedMap<Integer, Long> counts) {
    Axis across = Axis.Linear.over(Math.max(0, counts.firstKey() - 1), counts.lastKey() + 1, 1, "");
    Axis up = Axis.Linear.over(0, (double) Collections.max(counts.values()), 1, "");
    Charts chart = new Charts(what + " by " + value, TOP + HEIGHT + 44);
    chart.grid(across, up, what + " by their number of " + value);
    double width = Math.max(1, Math.min(60, 0.9 * WIDTH * (across.part(1) - across.part(0))));
    counts.forEach(
        (at, count) -> {
          double height = HEIGHT * up.part((double) count);
          double x = LEFT + WIDTH * across.part(at) - width / 2;
          chart.put(
              "<rect class=\"c0\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">"
                  + "<title>%,d %s of %d %s</title></rect>",
              x, TOP + HEIGHT - height, width, height, count, what, at, value);
        });
    return chart.out + "</svg>";
  }

  /** Draws a row for each score: a dot, on a bar that spans its interval. */
  public static String scores(String what, List<Interval> rows) {
    double least = rows.stream().mapToDouble(row -> Math.min(row.low, row.value)).min().orElse(0);
    double most = rows.stream().mapToDouble(row -> Math.max(row.high, row.value)).max().orElse(1);
    Axis axis = Axis.Linear.over(least, most, 0.001, "");
    DoubleUnaryOperator x = at -> LEFT + LABEL_WIDTH + (WIDTH - LABEL_WIDTH) * axis.part(at);
    double step = 0.75 * ROW;
    double bottom = TOP + step * rows.size();
    Charts chart = new Charts(what, bottom + 26);
    axis.ticks().forEach(tick -> chart.column(x.applyAsDouble(tick), bottom, axis.label(tick)));
    for (int i = 0; i < rows.size(); i++) {
      Interval row = rows.get(i);
      double y = TOP + step * (i + 0.5);
      String label =
          row.label.length() > LONGEST_LABEL ? row.label.substring(0, LONGEST_LABEL) : row.label;
      chart.text(LEFT + LABEL_WIDTH - 10, y + 4, "end", label);
      chart.put(
          "<g class=\"c%d\"><title>%s: %.3f (%.3f to %.3f)</title>",
          row.colour % COLOURS, Html.escape(row.label), row.value, row.low, row.high);
      chart.put(
          "<polyline points=\"%.1f,%.1f %.1f,%.1f\"/><circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\"/></g>",
          x.applyAsDouble(row.low), y, x.applyAsDouble(row.high), y, x.applyAsDouble(row.value), y);
    }
    return chart.out + "</svg>";
  }

  /** Draws a row for each device, with a bar for each of its launches. */
  public static String timeline(List<String> ids, List<Report.Span> spans) {
    double bottom = TOP + ROW * ids.size();
    Charts chart = new Charts("each device's launches over time", bottom + 26);
    double end =
        spans.stream().mapToDouble(one -> one.startSeconds() + one.seconds()).max().orElse(1);
    for (int tick = 0; tick <= TIME_TICKS; tick++) {
      chart.column(
          LEFT + WIDTH * tick / TIME_TICKS, bottom, TextTable.time(end * tick / TIME_TICKS));
    }
    for (int row = 0; row < ids.size(); row++) {
      chart.text(LEFT - 8, TOP + ROW * row + 20, "end", ids.get(row));
    }
    for (Report.Span span : spans) {
      double y = TOP + ROW * ids.indexOf(span.device()) + 5;
      double host = Math.max(0, span.seconds() - span.kernelSeconds() - span.transferSeconds());
      double x = LEFT + WIDTH * span.startSeconds() / end;
      x = chart.bar(x, y, host, end, "c1");
      x = chart.bar(x, y, span.transferSeconds(), end, "c2");
      chart.bar(x, y, span.kernelSeconds(), end, "c0");
    }
    return chart.out
        + "</svg>\n<p>"
        + key("c1", "host")
        + key("c2", "transfer")
        + key("c0", "kernel")
        + "</p>";
  }

  private void line(
      Line line, String colour, Axis across, Axis up, DoubleFunction<String> wording) {
    StringBuilder points = new StringBuilder();
    for (Dot dot : line.dots) {
      double x = LEFT + WIDTH * across.part(dot.x);
      double y = TOP + HEIGHT * (1 - up.part(dot.y));
      points.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y));
      if (line.dots.size() <= MOST_DOTS) {
        put(
            "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"><title>%s at %,.0f:"
                + " %s</title></circle>",
            colour, x, y, Html.escape(line.label), dot.x, wording.apply(dot.y));
      }
    }
    put("<polyline class=\"%s\" points=\"%s\"/>", colour, points);
  }

  /** Returns where the bar ends. */
  private double bar(double x, double y, double seconds, double end, String colour) {
    double width = WIDTH * seconds / end;
    put(
        "<rect class=\"%s\" x=\"%.2f\" y=\"%.1f\" width=\"%.2f\""
            + " height=\"22\"><title>%s</title></rect>",
        colour, x, y, width, TextTable.time(seconds));
    return x + width;
  }

  private void column(double x, double bottom, String label) {
    put("<path class=\"grid\" d=\"M%.1f %.1fV%.1f\"/>", x, TOP, bottom);
    text(x, bottom + 18, "middle", label);
  }

  private void text(double x, double y, String anchor, String text) {
    put(
        "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>",
        x, y, anchor, Html.escape(text));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private void put(String format, Object... values) {
    out.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  private static String key(String colour, String label) {
    return "<span class=\"key\"><i class=\"" + colour + "\"></i>" + Html.escape(label) + "</span>";
  }
}
