package dev.manyplay.cli.diagnose;

import dev.manyplay.Report;
import dev.manyplay.cli.io.Html;
import dev.manyplay.cli.io.TextTable;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Draws the charts of a diagnosis as inline SVG. Colours come from the page's style. */
final class Charts {
  private static final double LEFT = 80;
  private static final double WIDTH = 690;
  private static final double TOP = 14;
  private static final double HEIGHT = 250;
  private static final double ROW = 32;
  private static final int COLOURS = 6;
  private static final int TIME_TICKS = 5;

  record Dot(double x, double rate) {}

  record Line(String label, List<Dot> dots) {}

  /** A logarithmic axis that runs between whole powers of its base. */
  private record Axis(int base, int low, int high) {
    static Axis over(List<Line> lines, ToDoubleFunction<Dot> value, int base) {
      DoubleSummaryStatistics logs =
          lines.stream()
              .flatMap(line -> line.dots.stream())
              .mapToDouble(dot -> Math.log(value.applyAsDouble(dot)) / Math.log(base))
              .summaryStatistics();
      int low = (int) Math.floor(logs.getMin() + 1e-9);
      return new Axis(base, low, Math.max(low + 1, (int) Math.ceil(logs.getMax() - 1e-9)));
    }

    double part(double value) {
      return (Math.log(value) / Math.log(base) - low) / (high - low);
    }
  }

  private final StringBuilder out = new StringBuilder();

  private Charts(String title, double height) {
    put("<svg viewBox=\"0 0 800 %.0f\" role=\"img\" aria-label=\"%s\">", height, title);
  }

  /** Plots rollouts a second against a count, both on logarithmic axes. */
  static String rates(String counted, int base, List<Line> lines) {
    Charts chart = new Charts("rollouts a second by " + counted, TOP + HEIGHT + 44);
    Axis across = Axis.over(lines, Dot::x, base);
    Axis up = Axis.over(lines, Dot::rate, 10);
    for (int power = across.low; power <= across.high; power++) {
      double value = Math.pow(base, power);
      chart.column(LEFT + WIDTH * across.part(value), TOP + HEIGHT, brief(value));
    }
    for (int power = up.low; power <= up.high; power++) {
      double y = TOP + HEIGHT * (1 - up.part(Math.pow(10, power)));
      chart.put("<path class=\"grid\" d=\"M%.1f %.1fh%.1f\"/>", LEFT, y, WIDTH);
      chart.text(LEFT - 8, y + 4, "end", brief(Math.pow(10, power)) + "/s");
    }
    chart.text(LEFT + WIDTH / 2, TOP + HEIGHT + 38, "middle", counted);
    StringBuilder legend = new StringBuilder();
    for (int i = 0; i < lines.size(); i++) {
      chart.line(lines.get(i), "c" + i % COLOURS, across, up);
      legend.append(key("c" + i % COLOURS, lines.get(i).label));
    }
    return chart.out + "</svg>\n<p>" + legend + "</p>";
  }

  /** Draws a row for each device, with a bar for each of its launches. */
  static String timeline(List<String> ids, List<Report.Span> spans) {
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

  private void line(Line line, String colour, Axis across, Axis up) {
    StringBuilder points = new StringBuilder();
    for (Dot dot : line.dots) {
      double x = LEFT + WIDTH * across.part(dot.x);
      double y = TOP + HEIGHT * (1 - up.part(dot.rate));
      points.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y));
      put(
          "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"><title>%s at %,.0f:"
              + " %s</title></circle>",
          colour, x, y, Html.escape(line.label), dot.x, TextTable.rate(dot.rate));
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

  private static String brief(double value) {
    int thousands = (int) Math.max(0, Math.min(4, Math.log10(value) / 3));
    return Math.round(value / Math.pow(1000, thousands))
        + List.of("", " k", " M", " G", " T").get(thousands);
  }
}
