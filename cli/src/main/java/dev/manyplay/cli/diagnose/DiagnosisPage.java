package dev.manyplay.cli.diagnose;

import dev.manyplay.Report;
import dev.manyplay.cli.diagnose.Measurements.Curve;
import dev.manyplay.cli.io.Html;
import dev.manyplay.cli.page.Charts;
import dev.manyplay.cli.page.Charts.Dot;
import dev.manyplay.cli.page.Charts.Line;
import dev.manyplay.cli.page.Page;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;

/** A diagnosis as one HTML page, without scripts or links. */
public final class DiagnosisPage {
  private static final String BODY =
      """
      <p><strong>%s</strong></p>
      <ul class="warnings">%s</ul>
      <ul>%s</ul>
      <h2>What to change</h2>
      <ul>%s</ul>
      <h2>Rollouts a second, by batch size</h2>
      %s
      <h2>Rollouts a second, by host threads</h2>
      %s
      <h2>One batch on each device</h2>
      %s
      <p>A gap is waiting. The parts of a bar have their true lengths, but not their true order.</p>
      <h2>Figures</h2>
      <pre>%s</pre>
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
    return Page.of(
        "Diagnosis of " + game,
        BODY.formatted(
            Html.escape(findings.verdict()),
            Page.items(findings.warnings()),
            Page.items(findings.crossovers()),
            Page.items(findings.advice()),
            Charts.rates(
                "rollouts in a batch",
                10,
                measured.curves().stream().map(DiagnosisPage::line).toList()),
            Charts.rates(
                "host threads", 2, List.of(new Line(String.join(",", measured.ids()), threads))),
            Charts.timeline(rows, measured.timeline()),
            Html.escape(tables.toString())));
  }

  private static Line line(Curve curve) {
    return new Line(
        curve.label(),
        curve.points().stream().map(one -> new Dot((double) one.rollouts(), one.rate())).toList());
  }
}
