package dev.manyplay.internal.arena;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.arena.Sprt;
import dev.manyplay.arena.Verdict;
import dev.manyplay.internal.stats.ScoreDistribution;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Feeds the referee's tally with simulated games of known strength, and counts wrong verdicts. */
class ErrorRatesTest {
  private static final int MATCHES = Integer.getInteger("manyplay.simulatedMatches", 400);
  private static final double DRAWS = 0.2;
  private static final double ELO = 50;

  private final SplittableRandom random = new SplittableRandom(7);

  @ParameterizedTest
  @CsvSource({"LOGISTIC, false", "LOGISTIC, true", "NORMALIZED, false", "NORMALIZED, true"})
  void aSequentialTestErrsAsOftenAsItSays(Sprt.Model model, boolean trinomial) {
    MatchConfig.Test test = new MatchConfig.Test(Sprt.of(model, 0, ELO), trinomial);
    // With a lead d over one half, a game's variance is (1 - DRAWS) / 4 - d * d.
    double shift = ELO / ScoreDistribution.NORMALIZED_ELO;
    double lead =
        model == Sprt.Model.LOGISTIC
            ? 1 / (1 + Math.pow(10, -ELO / 400)) - 0.5
            : shift * Math.sqrt((1 - DRAWS) / 4 / (1 + shift * shift));
    double falsePromotions = share(test, 0, Integer.MAX_VALUE, Verdict.PROMOTE);
    double falseRejections = share(test, lead, Integer.MAX_VALUE, Verdict.REJECT);
    System.out.println(test.describe() + ": " + falsePromotions + ", " + falseRejections);
    assertNear(falsePromotions, 0.05);
    assertNear(falseRejections, 0.05);
  }

  @Test
  void aMatchOfFixedLengthErrsOnceInFortyEitherWay() {
    double promoted = share(null, 0, 400, Verdict.PROMOTE);
    double rejected = share(null, 0, 400, Verdict.REJECT);
    System.out.println("400 games: " + promoted + ", " + rejected);
    assertNear(promoted, 0.025);
    assertNear(rejected, 0.025);
    assertThat(share(null, 0.15, 400, Verdict.PROMOTE)).isGreaterThan(0.99);
  }

  @Test
  void oneWonPairDecidesNothing() {
    Tally tally = new Tally(2, null);
    tally.add(game(2), 0);
    tally.add(game(2), 0);
    assertThat(tally.standing().verdict()).isEqualTo(Verdict.UNDECIDED);
  }

  /** Allows three standard errors, and a little less than the rate for overshooting a bound. */
  private static void assertNear(double found, double rate) {
    double margin = 3 * Math.sqrt(rate * (1 - rate) / MATCHES);
    assertThat(found).isBetween(Math.max(0.85 * rate - margin, 0.001), rate + margin);
  }

  private double share(MatchConfig.Test test, double lead, int games, Verdict counted) {
    int count = 0;
    for (int match = 0; match < MATCHES; match++) {
      Tally tally = new Tally(2, test);
      while (!tally.decided() && tally.games() < games) {
        double draw = random.nextDouble();
        tally.add(game(draw < DRAWS ? 1 : draw < (1 + DRAWS) / 2 + lead ? 2 : 0), 0);
      }
      count += tally.standing().verdict() == counted ? 1 : 0;
    }
    return (double) count / MATCHES;
  }

  private static Outcome game(int halfPoints) {
    return new Outcome(halfPoints, 0, 0, Outcome.NO_MOVES);
  }
}
