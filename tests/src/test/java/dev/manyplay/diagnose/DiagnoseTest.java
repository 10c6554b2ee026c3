package dev.manyplay.diagnose;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Batch;
import dev.manyplay.DeviceInfo;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Report;
import dev.manyplay.Rules;
import dev.manyplay.Shared;
import dev.manyplay.cli.diagnose.Diagnosis;
import dev.manyplay.cli.diagnose.Diagnosis.Limit;
import dev.manyplay.cli.diagnose.DiagnosisPage;
import dev.manyplay.cli.diagnose.Experiments;
import dev.manyplay.cli.diagnose.Measurements;
import dev.manyplay.cli.diagnose.Measurements.Curve;
import dev.manyplay.cli.diagnose.Measurements.Point;
import dev.manyplay.cli.diagnose.Workload;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.rollout.RolloutKernels;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each verdict, on a case built so that its cause outweighs all the others many times over. */
class DiagnoseTest {
  private static final long MILLISECOND = 1_000_000;

  /** No game at all, on a large map. */
  @Rules(players = 2, maxMoves = 1, maxPlies = 1)
  static final class Atlas implements Game {
    @Shared private final int[][] map = new int[400][1];
    private int place;

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      out.add(0);
    }

    @Override
    public void play(int move) {
      place++;
    }

    @Override
    public boolean isOver() {
      return place > 0;
    }

    @Override
    public float score(int player) {
      return map[place][0];
    }
  }

  @Test
  void aDeviceThatIsSlowToAnswer() {
    FakeDevice far = FakeDevice.cpu("far");
    far.driver =
        (number, commands, honestly) -> {
          LockSupport.parkNanos(30 * MILLISECOND);
          return honestly.get();
        };
    assertThat(diagnose(new Policy(), connectFour(2), far).limit()).isEqualTo(Limit.LATENCY);
  }

  @Test
  void aDeviceThatIsSlowToPlay() {
    Diagnosis findings = diagnose(new Policy(), connectFour(64), taking("slow", MILLISECOND));
    assertThat(findings.limit()).isEqualTo(Limit.KERNEL);
    assertThat(findings.beatsJvmFrom("slow")).isNull();
  }

  @Test
  void positionsThatEachHaveTheirOwnCopyOfAMap() {
    List<Atlas> positions = Stream.generate(Atlas::new).limit(1000).toList();
    Workload workload = new Workload(Batch.of(positions), positions.get(0), positions.size(), 1);
    assertThat(diagnose(new Policy(), workload, FakeDevice.cpu("quick")).limit())
        .isEqualTo(Limit.HOST);
  }

  @Test
  void equalSharesForUnequalDevices() throws IOException {
    Policy policy = new Policy().with(next -> next.roundRobin = true);
    Diagnosis findings =
        diagnose(policy, connectFour(128), FakeDevice.cpu("quick"), taking("slow", MILLISECOND));
    assertThat(findings.limit()).isEqualTo(Limit.IMBALANCE);
    assertThat(findings.secondDevicePaysFrom()).isNull();
    assertThat(findings.measurements().timeline().stream().map(Report.Span::device))
        .containsOnly("quick", "slow");
    assertThat(DiagnosisPage.render("<b>&", findings))
        .contains("Imbalance limits it", "&lt;b&gt;&amp;")
        .doesNotContain("<b>", "NaN");
  }

  @Test
  void crossoversAreWhereACurveStaysAhead() {
    List<String> both = List.of("a", "b");
    // In the model: the JVM 1 us a rollout; a GPU 100 us and then 0.01 us; two, 150 us and half
    // that.
    List<Curve> curves =
        List.of(
            curve(List.of("jvm"), 0, 1e-6, 8),
            curve(List.of("a"), 1e-4, 1e-8, 12),
            curve(List.of("b"), 1e-4, 1e-8, 12),
            curve(both, 1.5e-4, 0.5e-8, 12));
    List<DeviceInfo> devices =
        both.stream().map(id -> new DeviceInfo(id, "", "", "", true, 1, false, "")).toList();
    Measurements.Call call = new Measurements.Call(1, new Report(1, List.of(), List.of()));
    Diagnosis findings =
        new Diagnosis(
            new Measurements(
                connectFour(1), devices, curves, List.of(), 1, call, List.of(), List.of(), true));
    assertThat(findings.beatsJvmFrom("a")).isEqualTo(256);
    assertThat(findings.secondDevicePaysFrom()).isEqualTo(16_384);
  }

  @Test
  void theCommandWritesJsonAndASelfContainedPage(@TempDir Path folder) throws IOException {
    Path page = folder.resolve("page.html");
    JsonNode json =
        Cli.run(
                "diagnose",
                "connect4",
                "-d",
                "jvm",
                "-n",
                500,
                "--threads",
                2,
                "--time",
                "5ms",
                "--json",
                "--html",
                page)
            .expect(0)
            .json();
    assertThat(json.get("identical").asBoolean()).isTrue();
    assertThat(json.get("threads").findValuesAsText("threads")).containsExactly("1", "2");
    assertThat(json.at("/curves/0/rollouts/3").asLong()).isEqualTo(64);
    assertThat(Files.readString(page))
        .contains(json.get("verdict").asText(), "<polyline", "<rect")
        .doesNotContain("http", "<script", "src=", "href=");
  }

  @Test
  void badOptionsAreRefusedBeforeAnyWork(@TempDir Path folder) {
    assertThat(
            Cli.run("diagnose", "connect4", "--html", folder.resolve("no/page.html"))
                .expect(2)
                .err())
        .contains("there is no folder");
    assertThat(Cli.run("diagnose", "connect4", "-n", 0).expect(2).err()).contains("--rollouts");
  }

  private static Curve curve(List<String> ids, double latency, double each, int points) {
    return new Curve(
        ids,
        IntStream.range(0, points)
            .mapToObj(step -> new Point(1L << (2 * step), latency + each * Math.pow(4, step)))
            .toList());
  }

  private static Workload connectFour(long rollouts) {
    Game start = new ConnectFour();
    return new Workload(Batch.of(start).rolloutsEach(rollouts), start, 1, rollouts);
  }

  /** Returns a device whose kernel takes this long for each rollout of a position. */
  private static FakeDevice taking(String id, long nanosEach) {
    FakeDevice device = FakeDevice.cpu(id);
    device.driver =
        (number, commands, honestly) -> {
          long start = System.nanoTime();
          int[] input = (int[]) ((Command.Write) commands.get(0)).array();
          LockSupport.parkNanos(nanosEach * input[RolloutKernels.ROLLOUTS]);
          long transfer = honestly.get().transferNanos();
          return new Timings(System.nanoTime() - start - transfer, transfer);
        };
    return device;
  }

  private static Diagnosis diagnose(Policy policy, Workload workload, FakeDevice... devices) {
    List<Adapter> all = new ArrayList<>(List.of(devices));
    all.add(TestDevices.jvm());
    Experiments.Opener opener =
        (ids, threads) ->
            Engines.open(
                policy, all.stream().filter(one -> ids.contains(one.facts().id())).toList());
    List<DeviceInfo> chosen;
    try (Engine engine = Engines.open(devices)) {
      chosen = engine.devices();
    }
    Measurements measured = new Experiments(opener, chosen, 1, Duration.ofMillis(10)).run(workload);
    assertThat(measured.identical()).isTrue();
    assertThat(measured.failures()).isEmpty();
    return new Diagnosis(measured);
  }
}
