package dev.manyplay.cli.diagnose;

import dev.manyplay.Report;
import dev.manyplay.cli.diagnose.Charts.Dot;
import dev.manyplay.cli.diagnose.Charts.Line;
import dev.manyplay.cli.diagnose.Measurements.Curve;
import dev.manyplay.cli.io.Html;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A diagnosis as one HTML page, without scripts or links. */
public final class DiagnosisPage {
  private static final String PAGE =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Diagnosis of %1$s</title>
      <style>
      :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
      body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
      pre { overflow-x: auto; font-size: 13px }
      text { fill: currentColor; font-size: 12px }
      circle, rect { fill: currentColor }
      polyline { fill: none; stroke: currentColor; stroke-width: 2 }
      .grid { stroke: #8884 }
      .warnings { color: #d55e00 }
      .key { display: inline-block; margin-right: 1.2em }
      .key i { display: inline-block; width: .8em; height: .8em; margin-right: .4em;
        background: currentColor }
      .c0 { color: #0072b2 } .c1 { color: #e69f00 } .c2 { color: #009e73 }
      .c3 { color: #cc79a7 } .c4 { color: #56b4e9 } .c5 { color: #d55e00 }
      </style>
      <h1>Diagnosis of %1$s</h1>
      <p><strong>%2$s</strong></p>
      <ul class="warnings">%3$s</ul>
      <ul>%4$s</ul>
      <h2>What to change</h2>
      <ul>%5$s</ul>
      <h2>Rollouts a second, by batch size</h2>
      %6$s
      <h2>Rollouts a second, by host threads</h2>
      %7$s
      <h2>One batch on each device</h2>
      %8$s
      <p>A gap is waiting. The parts of a bar have their true lengths, but not their true order.</p>
      <h2>Figures</h2>
      <pre>%9$s</pre>
      </html>
      """;

  private DiagnosisPage() {}

  public static String render(String game, Diagnosis findings) throws IOException {
    Measurements measured = findings.measurements();
    StringWriter tables = new StringWriter();
    DiagnosisText.printTables(findings, new PrintWriter(tables));
    List<Dot> threads =
        measured.threads().stream().map(one -> new Dot(one.threads(), one.rate())).toList();
    List<String> rows =
        Stream.concat(
                measured.ids().stream(), measured.timeline().stream().map(Report.Span::device))
            .distinct()
            .toList();
    return PAGE.formatted(
        Html.escape(game),
        Html.escape(findings.verdict()),
        items(findings.warnings()),
        items(findings.crossovers()),
        items(findings.advice()),
        Charts.rates(
            "rollouts in a batch",
            10,
            measured.curves().stream().map(DiagnosisPage::line).toList()),
        Charts.rates(
            "host threads", 2, List.of(new Line(String.join(",", measured.ids()), threads))),
        Charts.timeline(rows, measured.timeline()),
        Html.escape(tables.toString()));
  }

  private static Line line(Curve curve) {
    return new Line(
        curve.label(),
        curve.points().stream().map(one -> new Dot((double) one.rollouts(), one.rate())).toList());
  }

  private static String items(List<String> lines) {
    return lines.stream()
        .map(line -> "<li>" + Html.escape(line) + "</li>")
        .collect(Collectors.joining("\n"));
  }
}
