package dev.manyplay.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.Results;
import dev.manyplay.arena.Match;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.search.Strategy;
import dev.manyplay.swarm.Swarm;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How work is divided and put together again, on a {@link ThreadCluster}. */
@Timeout(300)
class DividedWorkTest {
  /** A dense crowd jostles, so an error at a halo's edge travels inwards as fast as it can. */
  @ParameterizedTest
  @CsvSource({
    // regions, agents, width, height, origin, top speed
    "9, 1500, 40, 40, 0, 1.5",
    "3, 4000, 4, 700, -100, 1.5",
    "2, 4000, 900, 3, 0, 2",
    "4, 300, 20, 20, 0, 80",
    "4, 300, 20, 20, 1e7, 1.5",
    "6, 20, 0, 0, 3, 1",
    "5, 1, 1, 1, 0, 1"
  })
  void regionsGiveTheBitsOfOneSwarm(
      int regions, int agents, float width, float height, float origin, float speed) {
    Function<Engine, Long> checksum =
        engine -> {
          try (Swarm swarm = Swarm.builder().neighbourDistance(1.5f).open(engine)) {
            Random random = new Random(agents);
            for (int id = 0; id < agents; id++) {
              float x = origin + width * random.nextFloat();
              swarm.add(id, x, origin + height * random.nextFloat(), 0.4f, speed);
              swarm.setPreferredVelocity(
                  id, speed * (2 * random.nextFloat() - 1), speed * (2 * random.nextFloat() - 1));
            }
            swarm.step(25);
            return swarm.checksum();
          }
        };
    try (Engine alone = Engine.open(Devices.jvm());
        Engine divided = new ThreadCluster(regions).driver()) {
      assertThat(checksum.apply(divided)).isEqualTo(checksum.apply(alone));
    }
  }

  /** From the third task on, the device is known to be wrong, and so does no more work. */
  private static ThreadCluster withLateWrongAnswer() {
    ThreadCluster cluster = new ThreadCluster(1);
    AtomicInteger tasks = new AtomicInteger();
    List<Report.Failure> wrong = List.of(new Report.Failure("jvm", "wrong-answer", "planted"));
    cluster.reports =
        report -> tasks.incrementAndGet() < 3 ? report : new Report(1, List.of(), wrong);
    return cluster;
  }

  @Test
  void allThatAWrongDeviceHadAPartInIsPlayedAgain() {
    Batch batch = Batch.of(new ConnectFour()).rolloutsEach(100_000);
    Match match = Match.of(new ConnectFour(), Strategy.random(), Strategy.random()).games(301);
    ThreadCluster forBatch = withLateWrongAnswer();
    ThreadCluster forMatch = withLateWrongAnswer();
    try (Engine alone = Engine.open(Devices.jvm());
        Engine first = forBatch.driver();
        Engine second = forMatch.driver()) {
      Results results = first.rollouts(batch);
      assertThat(results.checksum()).isEqualTo(alone.rollouts(batch).checksum());
      assertThat(results.report().devices()).extracting(Report.Share::work).containsExactly(0L);
      assertThat(results.report().failures())
          .extracting(Report.Failure::device)
          .containsExactly("0/jvm");
      assertThat(second.match(match).standing()).isEqualTo(alone.match(match).standing());
    }
    assertThat(forBatch.sends).hasValue(2);
    assertThat(forMatch.sends).hasValue(2);
  }
}
