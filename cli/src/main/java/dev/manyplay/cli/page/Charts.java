package dev.manyplay.cli.page;

import dev.manyplay.Report;
import dev.manyplay.cli.io.Html;
import dev.manyplay.cli.io.TextTable;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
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

  /** Beyond this many, a line's dots would hide it. */
  private static final int MOST_DOTS = 100;

  public record Dot(double x, double y) {}

  public record Line(String label, List<Dot> dots) {}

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
    for (double tick : across.ticks()) {
      chart.column(LEFT + WIDTH * across.part(tick), TOP + HEIGHT, across.label(tick));
    }
    for (double tick : up.ticks()) {
      double y = TOP + HEIGHT * (1 - up.part(tick));
      chart.put("<path class=\"grid\" d=\"M%.1f %.1fh%.1f\"/>", LEFT, y, WIDTH);
      chart.text(LEFT - 8, y + 4, "end", up.label(tick));
    }
    chart.text(LEFT + WIDTH / 2, TOP + HEIGHT + 38, "middle", counted);
    StringBuilder legend = new StringBuilder();
    for (int i = 0; i < lines.size(); i++) {
      chart.line(lines.get(i), "c" + i % COLOURS, across, up, wording);
      legend.append(key("c" + i % COLOURS, lines.get(i).label));
    }
    return chart.out + "</svg>\n<p>" + legend + "</p>";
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
