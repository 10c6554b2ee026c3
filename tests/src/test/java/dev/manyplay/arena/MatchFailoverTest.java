package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.TestDevices;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class MatchFailoverTest {
  private static final Match MATCH =
      MatchTest.of(new ConnectFour(), "uct:sims=30", "gumbel:sims=20").games(300).keepRecords();

  /** The words of a Connect Four game's record, and the place of its count of simulations. */
  private static final int RECORD = 16;

  private static final int SIMULATIONS = 6;

  private final FakeDevice device = FakeDevice.cpu("fake:0");

  private MatchResult check(Policy policy, Match match, String... failures) {
    MatchResult expected;
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      expected = engine.match(MATCH);
    }
    MatchResult found;
    try (Engine engine = Engines.open(policy, device)) {
      found = engine.match(match);
    }
    assertThat(found.standing()).isEqualTo(expected.standing());
    assertThat(found.records()).isEqualTo(expected.records());
    assertThat(found.report().failures().stream().map(Report.Failure::kind).distinct())
        .containsExactly(failures);
    assertThat(device.handles).hasValue(0);
    return found;
  }

  @Test
  void gamesResumeAcrossTheShortestLaunches() {
    check(
        new Policy()
            .with(
                next -> {
                  next.launchNanos = Duration.ofNanos(100_000).toNanos();
                  next.deadlineNanos = Duration.ofMinutes(1).toNanos();
                }),
        MATCH);
    assertThat(device.executes).hasValueGreaterThan(300);
  }

  @Test
  void keepsWithinTheMemoryCap() {
    check(new Policy().with(next -> next.memoryCap = 20_000), MATCH);
    assertThat(device.peakBytes).hasValueLessThanOrEqualTo(20_000);
  }

  @Test
  void survivesADeviceLostInMidGame() {
    device.driver =
        (number, commands, honestly) -> {
          if (number >= 10) {
            throw FakeDevice.failure(DeviceException.Reason.LOST);
          }
          return honestly.get();
        };
    check(new Policy(), MATCH, "lost");
  }

  @Test
  void noticesALaunchThatNeverRan() {
    device.driver =
        (number, commands, honestly) -> number == 3 ? new Timings(1, 1) : honestly.get();
    check(new Policy(), MATCH, "wrong-answer");
  }

  @Test
  void takesBackGamesAlreadyTalliedFromADeviceThatIsFoundWrong(@TempDir Path folder)
      throws Exception {
    AtomicBoolean tallied = new AtomicBoolean();
    device.driver =
        (number, commands, honestly) -> {
          Timings timings = honestly.get();
          if (tallied.get()) {
            miscount(commands);
          }
          return timings;
        };
    Path journal = folder.resolve("journal");
    MatchResult result =
        check(
            new Policy().with(next -> next.spotCheckShare = 1000),
            MATCH.journal(journal).onProgress(standing -> tallied.set(true)),
            "wrong-answer");
    assertThat(result.report().devices()).extracting(Report.Share::work).containsExactly(0L, 300L);
    assertThat(Files.readAllLines(journal).stream().filter(line -> line.matches("\\d.*")))
        .hasSize(300);
  }

  private static void miscount(List<Command> commands) {
    if (commands.size() > 1 && commands.get(commands.size() - 1) instanceof Command.Read read) {
      for (int at = SIMULATIONS; at < read.count(); at += RECORD) {
        ((int[]) read.array())[at]++;
      }
    }
  }
}
