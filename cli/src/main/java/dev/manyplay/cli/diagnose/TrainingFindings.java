package dev.manyplay.cli.diagnose;

import dev.manyplay.cli.diagnose.TrainingDiagnosis.Parts;
import dev.manyplay.cli.io.Html;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.page.Page;
import dev.manyplay.cli.train.RoundTable;
import dev.manyplay.learn.Round.Phase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A training's diagnosis as text, JSON or HTML. */
public final class TrainingFindings {
  private TrainingFindings() {}

  public static String text(TrainingDiagnosis findings) throws IOException {
    return "%s%n%n%s"
        .formatted(table(findings), String.join(System.lineSeparator(), verdicts(findings)));
  }

  public static String page(String game, TrainingDiagnosis findings) throws IOException {
    return Page.of(
        "Diagnosis of training " + game,
        "<ul>%s</ul>\n<pre>%s</pre>\n"
            .formatted(Page.items(verdicts(findings)), Html.escape(table(findings))));
  }

  public static NamedValues json(String game, TrainingDiagnosis findings) {
    NamedValues phases = new NamedValues();
    for (Phase phase : Phase.values()) {
      Parts parts = findings.parts(phase);
      phases.put(
          RoundTable.key(phase),
          new NamedValues()
              .put("device", TrainingDiagnosis.busiest(findings.round(), phase).id())
              .put("seconds", parts.seconds())
              .put("deviceSeconds", parts.device())
              .put("unfilledSeconds", parts.unfilled())
              .put("launchingSeconds", parts.launching())
              .put("cpuSeconds", parts.cpu())
              .put("limit", parts.bound())
              .put("verdict", findings.verdict(phase))
              .put("advice", findings.advice(phase)));
    }
    return new NamedValues()
        .put("game", game)
        .put("positions", findings.round().positions())
        .put("phases", phases);
  }

  private static String table(TrainingDiagnosis findings) throws IOException {
    List<NamedValues> rows = new ArrayList<>();
    for (Phase phase : Phase.values()) {
      Parts parts = findings.parts(phase);
      rows.add(
          new NamedValues()
              .put("phase", RoundTable.name(phase))
              .put("on", TrainingDiagnosis.busiest(findings.round(), phase).id())
              .put("time", TextTable.time(parts.seconds()))
              .put("device", TextTable.time(parts.device()))
              .put("unfilled", TextTable.time(parts.unfilled()))
              .put("launching", TextTable.time(parts.launching()))
              .put("CPU", TextTable.time(parts.cpu())));
    }
    return "Where the time of a round of %s positions goes:%n%s"
        .formatted(TextTable.format(findings.round().positions()), TextTable.of(rows));
  }

  private static List<String> verdicts(TrainingDiagnosis findings) {
    return Stream.of(Phase.values())
        .map(
            phase ->
                "%s is %s %s"
                    .formatted(
                        RoundTable.name(phase), findings.verdict(phase), findings.advice(phase)))
        .toList();
  }
}
