package dev.manyplay.internal.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.device.Timings;
import org.junit.jupiter.api.Test;

class DeviceClockTest {
  private final DeviceClock clock = new DeviceClock();

  @Test
  void aClockThatRunsFortyTwoTimesTooSlowIsNeverBelieved() {
    for (long wall = 50_000; wall < 2_000_000_000; wall *= 2) {
      assertThat(clock.check(new Timings(wall / 50, wall / 300), true, wall))
          .isEqualTo(new Timings(wall, 0));
      assertThat(clock.check(new Timings(0, wall / 42), false, wall))
          .isEqualTo(new Timings(0, wall));
    }
  }

  @Test
  void aTrueClockIsStillBelievedWhenTheHostWasKeptWaiting() {
    Timings times = new Timings(20_000, 4_000);
    assertThat(clock.check(times, true, 45_000)).isEqualTo(times);
    assertThat(clock.check(times, true, 30_000_000)).isEqualTo(times);
  }

  @Test
  void impossibleTimesAreReplacedAndProveNothing() {
    assertThat(clock.check(new Timings(9_000_000, 0), true, 100_000).kernelNanos())
        .isEqualTo(100_000);
    assertThat(clock.check(new Timings(2_000, 0), true, 100_000).kernelNanos()).isEqualTo(100_000);
    assertThat(clock.check(new Timings(1, 90_000), true, 100_000).kernelNanos()).isEqualTo(100_000);
  }
}
