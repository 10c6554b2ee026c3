package dev.manyplay.learn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.TestDevices;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A run gives the same bits on any devices, whatever happens to them. */
@Timeout(600)
class TrainingParityTest {
  private static final Training RUN =
      LearningTest.tiny(new TrainingGames.Noughts())
          .games(256)
          .simulations(3)
          .batch(1024)
          .rounds(2);

  /** Of the last network and of its gate's games, from the JVM. They hold for version 1. */
  private static final List<Long> CHECKSUMS = List.of(-1849989695959391869L, -1669099383267898806L);

  private static TrainingResult check(Policy policy, List<? extends Adapter> devices) {
    try (Engine engine = Engines.open(policy, devices)) {
      TrainingResult result = engine.train(RUN).join();
      Round last = result.rounds().get(1);
      assertThat(List.of(last.checksum(), last.gate().checksum())).isEqualTo(CHECKSUMS);
      return result;
    }
  }

  private static Stream<Report> reports(TrainingResult result, Round.Phase... phases) {
    return result.rounds().stream().flatMap(round -> Arrays.stream(phases).map(round::report));
  }

  private static List<String> failures(TrainingResult result, Round.Phase... phases) {
    return reports(result, phases)
        .flatMap(report -> report.failures().stream())
        .map(Report.Failure::kind)
        .distinct()
        .toList();
  }

  private static void checkAllPlay(List<? extends Adapter> devices) {
    TrainingResult result = check(new Policy(), devices);
    assertThat(reports(result, Round.Phase.values()).flatMap(report -> report.failures().stream()))
        .isEmpty();
    assertThat(result.rounds().get(0).report(Round.Phase.SELF_PLAY).devices())
        .hasSameSizeAs(devices)
        .allMatch(share -> share.work() > 0);
  }

  @Tag(TestDevices.TAG)
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void eachDeviceAlone(Adapter device) {
    checkAllPlay(List.of(device));
  }

  @Tag(TestDevices.TAG)
  @Test
  void upToFourDevicesTogether() {
    checkAllPlay(TestDevices.require(2).stream().limit(4).toList());
  }

  @Test
  void fourDevicesOfWhichOneIsSlow() {
    List<FakeDevice> devices =
        IntStream.range(0, 4).mapToObj(i -> FakeDevice.cpu("fake:" + i)).toList();
    devices.get(2).driver =
        (number, commands, honestly) -> new Timings(10 * honestly.get().kernelNanos(), 0);
    checkAllPlay(devices);
    assertThat(devices).allMatch(device -> device.handles.get() == 0);
  }

  @Test
  void theShortestLaunches() {
    check(new Policy().with(next -> next.launchNanos = 100_000), List.of(FakeDevice.gpu("fake:0")));
  }

  @ParameterizedTest
  @EnumSource
  void aDeviceLostIn(Round.Phase phase) {
    FakeDevice device = FakeDevice.cpu("fake:0");
    // Each phase has a control block of its own length, and they come in the phases' order.
    Map<Integer, Integer> listsByControl = new LinkedHashMap<>();
    device.driver =
        (number, commands, honestly) -> {
          if (commands.stream().filter(Command.Launch.class::isInstance).count() > 2) {
            int control = ((Command.Write) commands.get(0)).count();
            int lists = listsByControl.merge(control, 1, Integer::sum);
            Round.Phase now =
                List.of(Round.Phase.values())
                    .get(List.copyOf(listsByControl.keySet()).indexOf(control));
            // Self-play and learning fail in the second round, which restores a replay window.
            if (now == phase
                && (phase == Round.Phase.GATE ? lists == 2 : listsByControl.size() == 3)) {
              throw FakeDevice.failure(Reason.LOST);
            }
          }
          return honestly.get();
        };
    assertThat(failures(check(new Policy(), List.of(device)), phase)).containsExactly("lost");
    assertThat(device.handles).hasValue(0);
  }

  @Test
  void aDeviceThatSkipsALaunchIsFoundOut() {
    FakeDevice device = FakeDevice.cpu("fake:0");
    device.driver =
        (number, commands, honestly) ->
            number > 60 && commands.size() > 8 ? new Timings(1, 0) : honestly.get();
    assertThat(failures(check(new Policy(), List.of(device)), Round.Phase.values()))
        .contains("wrong-answer");
  }

  @Test
  void aDeviceThatPlaysWithOtherWeightsIsFoundOut() {
    FakeDevice device = FakeDevice.cpu("fake:0");
    device.driver =
        (number, commands, honestly) -> {
          if (commands.size() > 3
              && commands.get(1) instanceof Command.Write write
              && write.array() instanceof byte[] weights
              && commands.get(commands.size() - 2) instanceof Command.Launch) {
            byte[] own = weights.clone();
            Arrays.fill(weights, 0, weights.length / 2, (byte) 5);
            Timings timings = honestly.get();
            System.arraycopy(own, 0, weights, 0, own.length);
            return timings;
          }
          return honestly.get();
        };
    assertThat(failures(check(new Policy(), List.of(device)), Round.Phase.SELF_PLAY))
        .contains("wrong-answer");
  }

  @Tag(TestDevices.TAG)
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void aNetworkPlaysWholeMatchesAgainstRollouts(Adapter device) {
    MatchResult expected;
    Match match;
    Game game = new TrainingGames.Echo(3);
    try (Engine jvm = Engines.open(TestDevices.jvm())) {
      Network network =
          jvm.train(LearningTest.tiny(game).simulations(2).rounds(1)).join().champion();
      match =
          Match.of(
                  game,
                  Strategy.gumbel().simulations(6).network(network),
                  Strategy.parse("uct:sims=9"))
              .games(70)
              .keepRecords();
      expected = jvm.match(match);
    }
    try (Engine engine = Engines.open(device)) {
      MatchResult found = engine.match(match);
      assertThat(found.report().failures()).isEmpty();
      assertThat(found.wholeGamesOnDevices()).isTrue();
      assertThat(found.standing()).isEqualTo(expected.standing());
      assertThat(found.records()).isEqualTo(expected.records());
    }
  }
}
