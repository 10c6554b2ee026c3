package dev.manyplay.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Launch sizes, on modelled devices. */
class LaunchSizerTest {
  private static final long TARGET = 40_000_000;

  private final LaunchSizer sizer = new LaunchSizer(4096, LaunchSizer.USUAL_GROWTH, TARGET);
  private long now;

  @Test
  void reachesTheTargetInFiveLaunchesWithoutPassingIt() {
    for (int i = 0; i < 5; i++) {
      assertThat(launch(LaunchSizerTest::gpu)).isLessThanOrEqualTo(TARGET);
    }
    assertThat(launch(LaunchSizerTest::gpu)).isBetween(TARGET * 95 / 100, TARGET);
  }

  @Test
  void oneLongLaunchIsEnoughToShrink() {
    settle(LaunchSizerTest::gpu);
    LongUnaryOperator busy = units -> 10 * gpu(units);
    launch(busy);
    assertThat(launch(busy)).isCloseTo(TARGET, withinPercentage(5));
  }

  @Test
  void smallBatchesDoNotShrinkLargeOnes() {
    settle(LaunchSizerTest::gpu);
    long limit = sizer.limit();
    sizer.record(256, gpu(256), now);
    assertThat(sizer.limit()).isEqualTo(limit);
  }

  @Test
  void aDeviceIsStillFilledWhereOnePlayoutOutlastsTheTarget() {
    settle(units -> 3 * TARGET * Math.max(100_000, units) / 100_000);
    assertThat(sizer.limit()).isBetween(100_000L, 200_000L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void slowFirstLaunchesDoNotLengthenLaterOnes(int cold) {
    for (int i = 0; i < cold; i++) {
      launch(units -> 3 * TARGET + gpu(units));
    }
    settle(LaunchSizerTest::gpu);
    assertThat(launch(LaunchSizerTest::gpu)).isBetween(TARGET * 95 / 100, TARGET);
  }

  @Test
  void aDeviceIsFilledAgainAfterPlayoutsHaveGrownPastTheTarget() {
    settle(LaunchSizerTest::gpu);
    for (int i = 0; i < 5; i++) {
      settle(units -> 3 * TARGET * Math.max(100_000, units) / 100_000);
    }
    assertThat(sizer.limit()).isBetween(100_000L, 200_000L);
  }

  @Test
  void predictsBetweenMeasurementsAndShrugsOffAnOutlier() {
    settle(LaunchSizerTest::gpu);
    assertThat(sizer.nanos(300_000)).isCloseTo((double) gpu(300_000), withinPercentage(1));
    sizer.record(4096, 1_000_000_000, now);
    assertThat(sizer.nanos(4096)).isLessThan(2.0 * gpu(4096));
  }

  private static long gpu(long units) {
    return 50_000 + units / 8;
  }

  private void settle(LongUnaryOperator device) {
    for (int i = 0; i < 12; i++) {
      launch(device);
    }
  }

  private long launch(LongUnaryOperator device) {
    long nanos = device.applyAsLong(sizer.limit());
    now += nanos;
    sizer.record(sizer.limit(), nanos, now);
    return nanos;
  }
}
