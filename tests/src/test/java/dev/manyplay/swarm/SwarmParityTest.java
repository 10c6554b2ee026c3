package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.MultiDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A jam amplifies any difference of one bit, so its checksum after 1,000 steps shows them all. */
class SwarmParityTest {
  /** If this has to change, so does {@link Swarm#version}. */
  private static final long JAM_AFTER_1000_STEPS = -5564822013163789794L;

  @Tag(TestDevices.TAG)
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void eachKindOfDevice(Adapter device) {
    assertJam(List.of(device));
  }

  @Test
  @MultiDevice
  void allDevicesTogether() {
    assertJam(TestDevices.require(2));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 8})
  void regionsNarrowerThanTheirMargins(int devices) {
    assertJam(StandIn.honest(devices));
  }

  @Test
  void editsInAGameLoop() {
    long expected;
    try (Engine engine = Crowds.jvm();
        Swarm swarm = Crowds.jam(engine, 0)) {
      expected = Crowds.gameLoop(swarm, 40);
    }
    Policy shortLaunches =
        new Policy()
            .with(
                next -> {
                  next.launchNanos = Duration.ofNanos(100_000).toNanos();
                  next.deadlineNanos = Duration.ofSeconds(60).toNanos();
                });
    for (int devices : new int[] {1, 3}) {
      try (Engine engine = Crowds.engine(StandIn.honest(devices), shortLaunches);
          Swarm swarm = Crowds.jam(engine, devices)) {
        assertThat(Crowds.gameLoop(swarm, 40)).isEqualTo(expected);
        assertThat(swarm.report().failures()).isEmpty();
      }
    }
  }

  private static void assertJam(List<? extends Adapter> devices) {
    long order = devices.size() + (long) devices.get(0).facts().id().hashCode();
    try (Engine engine = Crowds.engine(devices);
        Swarm swarm = Crowds.jam(engine, order)) {
      swarm.step(1000);
      assertThat(swarm.checksum()).isEqualTo(JAM_AFTER_1000_STEPS);
      Report report = swarm.report();
      assertThat(report.failures()).isEmpty();
      assertThat(report.devices()).hasSameSizeAs(devices).allMatch(share -> share.work() > 0);
      assertThat(report.devices().stream().mapToLong(Report.Share::work).sum())
          .isEqualTo(1000L * Crowds.JAM_AGENTS);
    }
  }
}
