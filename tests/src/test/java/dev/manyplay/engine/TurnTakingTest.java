package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.failures;
import static dev.manyplay.engine.Fixtures.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Engine;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.rollout.Rollouts;
import dev.manyplay.internal.rollout.RunningBatch;
import dev.manyplay.internal.rollout.Snapshot;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A match gives up its device after every launch. Launches are told apart by their lanes. */
@Timeout(120)
class TurnTakingTest {
  private static final int LONG = 6;
  private static final int SHORT = 2;
  private static final int ONE_ROLLOUT = 1;
  private static final Policy BRIEF =
      new Policy()
          .with(
              next -> {
                next.launchNanos = Duration.ofMillis(1).toNanos();
                next.deadlineNanos = Duration.ofMinutes(1).toNanos();
              })
          .with(next -> next.backOffNanos = Duration.ofHours(1).toNanos());

  private final FakeDevice device = FakeDevice.cpu("fake");
  private final List<Integer> launches = new CopyOnWriteArrayList<>();

  @Test
  void aBatchWaitsForOneLaunchOfAMatch() {
    try (Engine engine = Engines.open(BRIEF, device)) {
      Fixtures.prepare(engine, device);
      CompletableFuture<RunningBatch> submitted = new CompletableFuture<>();
      beforeEachLaunch(
          lanes -> {
            if (launches.size() == 5) {
              submitted.complete(startRollout(engine));
            }
          });
      FutureTask<MatchResult> match = start(engine, match(200_000, LONG));
      submitted.join().await();
      // The match goes on launching, which would invalidate a view of the list itself.
      assertThat(List.copyOf(launches).subList(4, 6)).containsExactly(LONG, ONE_ROLLOUT);

      match.cancel(true);
      // The session, two kernels and the batch's two scratch buffers remain.
      until(() -> device.handles.get() == 5);
    }
  }

  @Test
  void twoMatchesAlternate() {
    FutureTask<MatchResult> match;
    try (Engine engine = Engines.open(BRIEF, device)) {
      beforeEachLaunch(lanes -> {});
      match = start(engine, match(200_000, LONG));
      until(() -> launches.contains(LONG));
      engine.match(match(20, SHORT));
    }
    assertThatThrownBy(match::get).hasCauseInstanceOf(CancellationException.class);
    List<Integer> all = List.copyOf(launches);
    List<Integer> shared = all.subList(all.indexOf(SHORT), all.lastIndexOf(SHORT) + 1);
    assertThat(shared).hasSizeGreaterThan(2);
    for (int i = 0; i < shared.size(); i++) {
      assertThat(shared.get(i)).isEqualTo(i % 2 == 0 ? SHORT : LONG);
    }
  }

  @Test
  void aPausedMatchMovesWhenOtherWorkFindsItsDeviceLost() {
    Match match = match(20, LONG);
    try (Engine engine = Engines.open(BRIEF, device);
        Engine plain = Engines.open(TestDevices.jvm())) {
      Fixtures.prepare(engine, device);
      beforeEachLaunch(
          lanes -> {
            if (launches.size() == 3) {
              startRollout(engine);
            } else if (lanes == ONE_ROLLOUT) {
              throw FakeDevice.failure(DeviceException.Reason.LOST);
            }
          });
      MatchResult result = engine.match(match);
      assertThat(result.records()).hasSize(LONG).isEqualTo(plain.match(match).records());
      assertThat(failures(result.report())).containsExactly("fake lost");
    }
  }

  private void beforeEachLaunch(IntConsumer action) {
    device.driver =
        (number, commands, honestly) -> {
          for (Command command : commands) {
            if (command instanceof Command.Launch launch) {
              launches.add(launch.lanes());
              action.accept(launch.lanes());
            }
          }
          return honestly.get();
        };
  }

  /** Unlike a submitted batch, this is with the scheduler when the call returns. */
  private static RunningBatch startRollout(Engine engine) {
    EngineCore core = Wrappers.unwrap(engine);
    return Rollouts.start(
        Snapshot.sample(new ConnectFour(), core).get(),
        core,
        core.scheduler().newMeter(),
        (position, key, seed, rollout) -> new AssertionError(),
        false);
  }

  private static Match match(int simulations, int games) {
    return Match.of(
            new ConnectFour(), Strategy.parse("uct:sims=" + simulations), Strategy.parse("random"))
        .games(games)
        .keepRecords();
  }

  private static FutureTask<MatchResult> start(Engine engine, Match match) {
    FutureTask<MatchResult> task = new FutureTask<>(() -> engine.match(match));
    new Thread(task).start();
    return task;
  }
}
