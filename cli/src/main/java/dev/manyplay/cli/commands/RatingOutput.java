package dev.manyplay.cli.commands;

import dev.manyplay.arena.Elo;
import dev.manyplay.arena.Sprt;
import dev.manyplay.cli.io.NamedValues;
import java.util.Locale;

/** Words Elo and sequential tests in the same way for every command. */
final class RatingOutput {
  private RatingOutput() {}

  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static NamedValues addTo(NamedValues result, Elo elo) {
    return result
        .put("score", elo.score())
        .put("elo", elo.elo())
        .put("eloError", elo.error())
        .put("normalizedElo", elo.normalizedElo())
        .put("normalizedEloError", elo.normalizedError())
        .put("los", elo.los());
  }

  static NamedValues addTo(NamedValues result, Sprt test, double llr) {
    return result
        .put("model", name(test.model()))
        .put("elo0", test.elo0())
        .put("elo1", test.elo1())
        .put("llr", llr)
        .put("lowerBound", test.lowerBound())
        .put("upperBound", test.upperBound());
  }

  static String describe(Elo elo) {
    return String.format(
        Locale.ROOT,
        "Score %.2f%%, Elo %+.1f +- %.1f, normalized %+.1f +- %.1f (95%%), LOS %.2f%%",
        100 * elo.score(),
        elo.elo(),
        elo.error(),
        elo.normalizedElo(),
        elo.normalizedError(),
        100 * elo.los());
  }

  static String describe(Sprt test, double llr) {
    return String.format(
        Locale.ROOT,
        "LLR %.3f with bounds %.3f and %.3f, for %s Elo %s against %s",
        llr,
        test.lowerBound(),
        test.upperBound(),
        name(test.model()),
        test.elo1(),
        test.elo0());
  }
}
