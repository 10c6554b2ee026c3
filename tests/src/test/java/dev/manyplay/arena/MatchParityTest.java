package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.MultiDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag(TestDevices.TAG)
class MatchParityTest {
  private static final Match MATCH =
      MatchTest.of(new ConnectFour(), "uct:sims=60", "gumbel:sims=16").games(601).seed(9);
  private static final Match BATCHED =
      MatchTest.of(new ConnectFour(), "uct:rollouts=300,variety=0.1", "gumbel:sims=16,leaf=3")
          .games(64);
  private static final Strategy SEARCH = Strategy.uct().rollouts(30_000).seed(9);

  /** These change only with the version of the algorithms. */
  private static void check(Engine engine) {
    MatchResult match = engine.match(MATCH);
    assertThat(match.version()).isEqualTo(2);
    assertThat(Long.toHexString(match.standing().checksum())).isEqualTo("2c142ed66941ac17");
    assertThat(match.report().failures()).isEmpty();
    assertThat(match.report().devices().stream().mapToLong(Report.Share::work).sum())
        .isEqualTo(601);

    checkBatched(engine);

    SearchResult search = engine.search(new ConnectFour(), SEARCH);
    assertThat(
            search.moves().stream().map(move -> move.move() + ":" + move.visits()).toList()
                + " "
                + search.value())
        .isEqualTo("[2:1762, 1:976, 3:152, 5:96, 6:82, 4:46, 0:13] 0.49515819549560547");
    assertThat(search.report().failures()).isEmpty();
  }

  private static void checkBatched(Engine engine) {
    MatchResult batched = engine.match(BATCHED);
    assertThat(Long.toHexString(batched.standing().checksum())).isEqualTo("d42d2f57b7d11124");
    assertThat(batched.report().failures()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void everyDeviceGivesTheSameGamesAndTheSameTree(Adapter device) {
    try (Engine engine = Engines.open(device)) {
      check(engine);
    }
  }

  /** A faster machine fits more steps into a launch, as a longer launch does. */
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void soDoesADeviceWithTimeForWholeGamesInOneLaunch(Adapter device) {
    Policy policy = new Policy().with(next -> next.launchNanos = Duration.ofMinutes(1).toNanos());
    try (Engine engine = Engines.open(policy, device)) {
      checkBatched(engine);
    }
  }

  @Test
  @MultiDevice
  void soDoSeveralTogether() {
    for (boolean roundRobin : new boolean[] {false, true}) {
      try (Engine engine =
          Engines.open(
              new Policy().with(next -> next.roundRobin = roundRobin), TestDevices.require(2))) {
        check(engine);
      }
    }
  }
}
