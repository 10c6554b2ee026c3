package dev.manyplay.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.LeftOut;
import java.util.List;
import org.junit.jupiter.api.Test;

class BalancerTest {
  private static final long UNITS = 1L << 40;

  @Test
  void aCpuFarBehindAGpuGetsNothing() {
    assertThat(shareOfSecond(false, 0.01)).isZero();
  }

  @Test
  void aCpuWithinReachAndASlowGpuBothHelp() {
    assertThat(shareOfSecond(false, 0.5)).isCloseTo(UNITS / 3, withinPercentage(1));
    assertThat(shareOfSecond(true, 0.01)).isPositive();
  }

  private static long shareOfSecond(boolean gpu, double relativeSpeed) {
    List<DeviceState> states = List.of(state(0, true), state(1, gpu));
    Dispatcher dispatcher = new Dispatcher(states, new Policy());
    DeviceProfile[] profiles = dispatcher.profiles("profile");
    for (DeviceState state : states) {
      dispatcher.prepared(state, profiles[state.index]);
    }
    profiles[0].sizer.record(1_000_000, 10_000_000, 0);
    profiles[1].sizer.record((long) (1_000_000 * relativeSpeed), 10_000_000, 0);
    RunningJob running = new RunningJob(dispatcher, new Counted(), null, profiles);
    return new Balancer(states, false).share(states.get(1), running, 0);
  }

  private static DeviceState state(int index, boolean gpu) {
    DeviceFacts facts =
        new DeviceFacts("fake:" + index, "fake", "fake", "", gpu, 64, 1 << 20, 1 << 20, false, "");
    return new DeviceState(index, new LeftOut(facts), false, new Policy());
  }

  private static final class Counted implements Job {
    @Override
    public long units() {
      return UNITS;
    }

    @Override
    public Object profile() {
      return "profile";
    }

    @Override
    public void prepare(Device device) {}

    @Override
    public Shard run(Device device, long from, long count) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void revoke(int device) {}
  }
}
