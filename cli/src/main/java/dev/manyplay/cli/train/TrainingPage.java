package dev.manyplay.cli.train;

import dev.manyplay.Report;
import dev.manyplay.cli.io.Html;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.page.Charts;
import dev.manyplay.cli.page.Charts.Dot;
import dev.manyplay.cli.page.Charts.Line;
import dev.manyplay.cli.page.Page;
import dev.manyplay.learn.Round;
import dev.manyplay.learn.Round.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's rounds as one HTML page. */
final class TrainingPage {
  private static final String BODY =
      """
      <p><strong>%s</strong></p>
      <p>%s</p>
      <ul class="warnings">%s</ul>
      <h2>Elo</h2>
      %s
      <p>Each network is rated against the champion before it. The sum shows progress, but
      overstates what a match against the untrained network would give.</p>
      <h2>Policy loss</h2>
      %s
      <h2>Value loss</h2>
      %s
      <h2>Time of each phase</h2>
      %s
      <h2>Rounds</h2>
      <pre>%s</pre>
      """;

  private TrainingPage() {}

  /** There must be at least one round. */
  static String render(String game, String settings, List<Round> rounds) {
    List<Report> reports =
        rounds.stream().flatMap(round -> Stream.of(Phase.values()).map(round::report)).toList();
    List<Line> times =
        Stream.of(Phase.values())
            .map(phase -> line(RoundTable.name(phase), rounds, one -> one.report(phase).seconds()))
            .toList();
    List<Line> elo = List.of(champion(rounds), line("new network", rounds, Round::elo));
    return Page.of(
        "Training of " + game,
        BODY.formatted(
            Html.escape(summary(rounds, reports)),
            Html.escape(settings),
            Page.items(failures(reports)),
            Charts.byRound("Elo", "", true, elo),
            loss(line("policy loss", rounds, Round::policyLoss)),
            loss(line("value loss", rounds, Round::valueLoss)),
            Charts.byRound("time", " s", true, times),
            rounds.stream()
                .map(RoundTable::line)
                .collect(Collectors.joining("\n", RoundTable.HEADER + "\n", ""))));
  }

  private static String summary(List<Round> rounds, List<Report> reports) {
    return "After round %s: %s positions, %s promoted, %s on %s."
        .formatted(
            rounds.size(),
            TextTable.format(rounds.stream().mapToLong(Round::positions).sum()),
            rounds.stream().filter(Round::promoted).count(),
            TextTable.time(reports.stream().mapToDouble(Report::seconds).sum()),
            reports.stream()
                .flatMap(report -> report.devices().stream())
                .filter(share -> share.launches() > 0)
                .map(share -> share.id() + " (" + share.name() + ")")
                .distinct()
                .collect(Collectors.joining(", ")));
  }

  private static List<String> failures(List<Report> reports) {
    return reports.stream()
        .flatMap(report -> report.failures().stream())
        .map(failure -> failure.device() + ": " + failure.kind() + ": " + failure.message())
        .distinct()
        .toList();
  }

  private static String loss(Line line) {
    return Charts.byRound(line.label(), "", false, List.of(line));
  }

  private static Line champion(List<Round> rounds) {
    List<Dot> dots = new ArrayList<>();
    double elo = 0;
    for (Round round : rounds) {
      elo = round.promoted() ? round.elo() : elo;
      dots.add(new Dot(round.number(), elo));
    }
    return new Line("champion", dots);
  }

  private static Line line(String label, List<Round> rounds, ToDoubleFunction<Round> value) {
    return new Line(
        label,
        rounds.stream()
            .map(round -> new Dot(round.number(), value.applyAsDouble(round)))
            .filter(dot -> Double.isFinite(dot.y()))
            .toList());
  }
}
