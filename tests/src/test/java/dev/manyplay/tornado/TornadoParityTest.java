package dev.manyplay.tornado;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Report;
import dev.manyplay.Results;
import dev.manyplay.Rules;
import dev.manyplay.Sharding;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Othello;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.ArrayConnectFour;
import dev.manyplay.testing.TestDevices;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Rollouts and matches give the JVM's bits through TornadoVM. */
@Tag("tornado")
class TornadoParityTest {
  private static List<String> ids;
  private static Engine jvm;
  private static Engine together;

  @BeforeAll
  static void open() {
    ids = TestDevices.usable("tornado").stream().map(adapter -> adapter.facts().id()).toList();
    assumeTrue(!ids.isEmpty(), "TornadoVM is not installed, or lists no usable device");
    jvm = Engine.open(Devices.jvm());
    together = tornado(Devices.all());
  }

  @AfterAll
  static void close() {
    if (together != null) {
      together.close();
      jvm.close();
    }
  }

  private static Engine tornado(Devices devices) {
    return Engine.builder()
        .backend("tornado")
        .devices(devices)
        .sharding(Sharding.ROUND_ROBIN)
        .cacheFolder(TestDevices.cacheFolder())
        .open();
  }

  static Stream<Named<Batch>> batches() {
    float[][] priors = new float[4][Clans.PRIORS.size()];
    for (int player = 0; player < priors.length; player++) {
      priors[player][player] = 1.5f;
    }
    return Stream.of(
        Named.of("connect4", Batch.of(new ConnectFour()).rolloutsEach(20_000).seed(1)),
        Named.of("array board", Batch.of(new ArrayConnectFour()).rolloutsEach(5_000).seed(2)),
        Named.of("othello", Batch.of(new Othello()).rolloutsEach(2_000).seed(3)),
        Named.of("clans", Batch.of(new Clans()).priors(priors).rolloutsEach(1_000).seed(4)));
  }

  @ParameterizedTest
  @MethodSource("batches")
  void allDevicesTogetherMatchTheJvm(Batch batch) {
    check(together, batch, ids);
  }

  @Test
  void eachDeviceAloneMatchesTheJvm() {
    for (String id : ids) {
      try (Engine alone = tornado(Devices.of(id))) {
        batches().limit(3).forEach(batch -> check(alone, batch.getPayload(), List.of(id)));
      }
    }
  }

  private static void check(Engine engine, Batch batch, List<String> devices) {
    Results results = engine.rollouts(batch);
    assertThat(results.checksum()).isEqualTo(jvm.rollouts(batch).checksum());
    assertThat(workers(results.report())).extracting(Report.Share::id).isEqualTo(devices);
    assertThat(workers(results.report()))
        .extracting(Report.Share::compiler)
        .containsOnly("tornadovm");
  }

  private static List<Report.Share> workers(Report report) {
    assertThat(report.failures()).isEmpty();
    return report.devices().stream().filter(share -> share.work() > 0).toList();
  }

  /** Reads past its array on one path in 4,096. */
  @Rules(players = 1, maxMoves = 4, maxPlies = 6)
  public static final class Overrun implements Game {
    private final int[] visits = new int[18];
    private int total;
    private int plies;

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < 4; move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      total += move;
      visits[total]++;
      plies++;
    }

    @Override
    public boolean isOver() {
      return plies == 6;
    }

    @Override
    public float score(int player) {
      return visits[total] / 6f;
    }
  }

  @Test
  void badIndexInTheRulesReachesTheCaller() {
    assertThatThrownBy(() -> together.rollouts(Batch.of(new Overrun()).rolloutsEach(100_000)))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessageContaining("18");
  }

  @Test
  void wholeGamesOnDevicesMatchTheJvm() {
    Match match =
        Match.of(
                new ConnectFour(),
                Strategy.uct().simulations(40),
                Strategy.gumbel().simulations(16))
            .games(64)
            .seed(5);
    MatchResult result = together.match(match);
    assertThat(result.wholeGamesOnDevices()).isTrue();
    assertThat(result.standing()).isEqualTo(jvm.match(match).standing());
    assertThat(workers(result.report()))
        .extracting(Report.Share::compiler)
        .containsOnly("tornadovm");
  }
}
