package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.batch;
import static dev.manyplay.engine.Fixtures.failures;
import static dev.manyplay.engine.Fixtures.onJvm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.FailedRollout;
import dev.manyplay.Game;
import dev.manyplay.Results;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Launches that share a round trip, and single rollouts that come back in fewer bytes. */
class RoundTripTest {
  private static final Policy BRIEF = new Policy().with(next -> next.launchNanos = 100_000);
  private static final Batch LONG = batch(3, 100_003);
  private static final Batch SINGLES = batch(20_011, 1);

  private final FakeDevice device = FakeDevice.cpu("fake");

  private static List<Command> launches(List<Command> commands) {
    return commands.stream().filter(Command.Launch.class::isInstance).toList();
  }

  @Test
  void shortLaunchesAreQueuedAndLongOnesAreNot() {
    List<Integer> queued = new CopyOnWriteArrayList<>();
    for (Policy policy : List.of(BRIEF, new Policy())) {
      try (Engine engine = Engines.open(policy, device)) {
        Fixtures.prepare(engine, device);
        queued.clear();
        device.driver =
            (number, commands, honestly) -> {
              queued.add(launches(commands).size());
              LockSupport.parkNanos(50_000);
              return honestly.get();
            };
        Results results = engine.rollouts(LONG);
        assertThat(results.checksum()).isEqualTo(onJvm(LONG).checksum());
        assertThat(Collections.max(queued)).isEqualTo(policy.equals(BRIEF) ? 8 : 1);
        assertThat(results.report().devices().get(0).launches())
            .isEqualTo(queued.stream().mapToLong(count -> count).sum());
      }
    }
  }

  @Test
  void aQueuedLaunchThatNeverRanCannotPassForTheOneBefore() {
    AtomicBoolean skipped = new AtomicBoolean();
    device.driver =
        (number, commands, honestly) -> {
          if (launches(commands).size() > 2) {
            List<Integer> places = new ArrayList<>();
            for (int i = 0; i < commands.size(); i++) {
              if (commands.get(i) instanceof Command.Launch) {
                places.add(i);
              }
            }
            commands.remove((int) places.get(1));
            skipped.set(true);
          }
          return honestly.get();
        };
    try (Engine engine = Engines.open(BRIEF, device)) {
      Results results = engine.rollouts(LONG);
      assertThat(skipped).isTrue();
      assertThat(failures(results.report())).containsExactly("fake wrong-answer");
      assertThat(results.checksum()).isEqualTo(onJvm(LONG).checksum());
    }
  }

  /** Spoils the nonce, the plies, a score and the flags of every outcome. */
  @ParameterizedTest
  @CsvSource({"0, 2", "1, 1", "3, 1", "2, 0x0C000000"})
  void aWrongOutcomeIsCaught(int word, int bits) {
    try (Engine engine =
        Engines.open(new Policy().with(next -> next.spotCheckShare = 1e9), device)) {
      assertThat(engine.rollouts(SINGLES).report().failures()).isEmpty();
      device.driver =
          (number, commands, honestly) -> {
            Timings timings = honestly.get();
            Command.Read read = (Command.Read) commands.get(commands.size() - 1);
            for (int at = word; at < read.count(); at += 4) {
              ((int[]) read.array())[at] ^= bits;
            }
            return timings;
          };
      Results results = engine.rollouts(SINGLES);
      assertThat(failures(results.report())).containsExactly("fake wrong-answer");
      assertThat(results.checksum()).isEqualTo(onJvm(SINGLES).checksum());
    }
  }

  @Test
  void outcomesHoldWhatTalliesDo() {
    List<Game> positions = Fixtures.positions(20_000);
    try (Engine engine = Engines.open(device)) {
      Results whole = engine.rollouts(Batch.of(positions).horizon(25));
      Results part = engine.rollouts(Batch.of(positions.subList(0, 10_000)).horizon(25));
      for (int i = 0; i < part.positions(); i++) {
        assertThat(totals(whole, i)).isEqualTo(totals(part, i));
      }
    }
  }

  private static List<Object> totals(Results of, int i) {
    return List.of(
        of.plies(i),
        of.draws(i),
        of.unfinished(i),
        of.wins(i, 0),
        of.wins(i, 1),
        of.scoreSum(i, 0),
        of.meanScore(i, 1));
  }

  @Test
  void theLowestFailingPositionIsBlamedInAQueueOfOutcomes() {
    List<Game> positions = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      positions.add(
          new Minefield(i > 17_000 && i % 7 == 0 ? Minefield.OWN_THROW : Minefield.SAFE, 1));
    }
    try (Engine engine = Engines.open(BRIEF, device)) {
      Throwable thrown = catchThrowable(() -> engine.rollouts(Batch.of(positions)));
      assertThat(thrown).isInstanceOf(Minefield.Boom.class);
      assertThat(FailedRollout.of(thrown).orElseThrow().position()).isEqualTo(17_003);
    }
  }
}
