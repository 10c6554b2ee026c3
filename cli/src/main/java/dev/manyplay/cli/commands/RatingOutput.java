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
    result
        .put("score", elo.score())
        .put("elo", elo.elo())
        .put("eloError", elo.error())
        .put("normalizedElo", elo.normalizedElo())
        .put("normalizedEloError", elo.normalizedError())
        .put("los", elo.los());
    return elo.isOneSided()
        ? result.put(elo.elo() > 0 ? "eloAtLeast" : "eloAtMost", bound(elo))
        : result;
  }

  private static double bound(Elo elo) {
    return elo.elo() - Math.copySign(elo.error(), elo.elo());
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

  static String interval(Elo elo) {
    return elo.isOneSided()
        ? String.format(
            Locale.ROOT, "Elo at %s %+.1f", elo.elo() > 0 ? "least" : "most", bound(elo))
        : String.format(Locale.ROOT, "Elo %+.1f +- %.1f", elo.elo(), elo.error());
  }

  static String describe(Elo elo) {
    if (elo.isOneSided()) {
      return String.format(
          Locale.ROOT, "Score %.2f%%, %s (95%%, one-sided)", 100 * elo.score(), interval(elo));
    }
    return String.format(
        Locale.ROOT,
        "Score %.2f%%, %s, normalized %+.1f +- %.1f (95%%), LOS %.2f%%",
        100 * elo.score(),
        interval(elo),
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
