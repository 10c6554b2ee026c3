package dev.manyplay.cli.balance;

import dev.manyplay.arena.BalanceResult;
import dev.manyplay.arena.BalanceResult.Score;
import dev.manyplay.cli.io.Html;
import dev.manyplay.cli.page.Charts;
import dev.manyplay.cli.page.Charts.Interval;
import dev.manyplay.cli.page.Page;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A study, or a sweep of them, as one HTML page. */
public final class BalancePage {
  private static final int MOVES_DRAWN = 20;
  private static final int MOVES_LISTED = 500;

  private static final String STUDY =
      """
      <h2>%sLengths</h2>
      <p>%s %s</p>
      %s
      <h2>%sMoves</h2>
      <p>The score of whoever chose a move, surest first. A move can go with winning and not cause
      it, so look also at its rate: how often it is taken when it is offered.</p>
      %s
      <details><summary>Offers and choices</summary><pre>%s</pre></details>
      """;

  private BalancePage() {}

  /** Takes the settings and the devices' table as plain text. */
  public static String render(String game, String settings, List<Variant> variants, String devices)
      throws IOException {
    StringBuilder body = new StringBuilder("<p>" + Html.escape(settings) + "</p>\n");
    body.append("<h2>Seats</h2>\n<p>Mean scores, with 95% intervals.</p>\n")
        .append(seats(variants));
    for (Variant variant : variants) {
      body.append(study(variant));
    }
    body.append("<h2>Devices</h2>\n<pre>").append(Html.escape(devices)).append("</pre>\n");
    return Page.of("Balance of " + game, body.toString());
  }

  private static String seats(List<Variant> variants) {
    List<Interval> rows = new ArrayList<>();
    int seats = variants.stream().mapToInt(one -> one.result().seats().size()).max().orElse(0);
    for (int seat = 0; seat < seats; seat++) {
      for (Variant variant : variants) {
        if (seat < variant.result().seats().size()) {
          rows.add(row(prefix(variant) + "seat " + seat, variant.result().seats().get(seat), seat));
        }
      }
    }
    return Charts.scores("the score of each seat", rows);
  }

  private static String prefix(Variant variant) {
    return variant.label().isEmpty() ? "" : variant.label() + ": ";
  }

  private static Interval row(String label, Score score, int colour) {
    return new Interval(label, score.mean(), score.low(), score.high(), colour);
  }

  private static String study(Variant variant) throws IOException {
    BalanceResult result = variant.result();
    String prefix = Html.escape(prefix(variant));
    List<Interval> moves =
        result.moves().stream()
            .filter(move -> move.chosen() > 0)
            .limit(MOVES_DRAWN)
            .map(move -> row(move.name(), move.score(), 2))
            .toList();
    String counters =
        result.counters().isEmpty()
            ? ""
            : "<h2>%sCounters</h2>\n<pre>%s</pre>\n"
                .formatted(prefix, Html.escape(variant.counterTable()));
    return STUDY.formatted(
            prefix,
            variant.summary(),
            variant.lengths(),
            Charts.histogram("games", "moves", result.lengths()),
            prefix,
            Charts.scores("the score of each move's chooser", moves),
            Html.escape(variant.moveTable(MOVES_LISTED)))
        + counters;
  }
}
