package dev.manyplay.cli.train;

import dev.manyplay.arena.Standing;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.learn.Round;
import dev.manyplay.learn.Round.Phase;
import java.util.Locale;

/** Rounds as lines of text. The columns are fixed, since a line is printed as its round ends. */
public final class RoundTable {
  private static final String COLUMNS = "%5s  %11s  %6s  %6s  %16s  %-8s  %6s  %9s  %9s  %9s";

  static final String HEADER =
      COLUMNS.formatted(
          "round",
          "positions",
          "policy",
          "value",
          "won-drawn-lost",
          "",
          "Elo",
          name(Phase.SELF_PLAY),
          name(Phase.TRAINING),
          name(Phase.GATE));

  private RoundTable() {}

  public static String name(Phase phase) {
    return phase.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns a phase's key in JSON. */
  public static String key(Phase phase) {
    return phase == Phase.SELF_PLAY ? "selfPlay" : name(phase);
  }

  static String line(Round round) {
    Standing gate = round.gate();
    return COLUMNS.formatted(
        round.number(),
        TextTable.format(round.positions()),
        TextTable.format(round.policyLoss()),
        TextTable.format(round.valueLoss()),
        gate.wins() + "-" + gate.draws() + "-" + gate.losses(),
        round.promoted() ? "promoted" : "",
        String.format(Locale.ROOT, "%+d", Math.round(round.elo())),
        TextTable.time(round.report(Phase.SELF_PLAY).seconds()),
        TextTable.time(round.report(Phase.TRAINING).seconds()),
        TextTable.time(round.report(Phase.GATE).seconds()));
  }
}
