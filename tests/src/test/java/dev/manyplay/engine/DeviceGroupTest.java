package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.batch;
import static dev.manyplay.engine.Fixtures.failures;
import static dev.manyplay.engine.Fixtures.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Engine;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.schedule.DeviceGroup;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.schedule.Scheduler;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.MultiDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Work that keeps its buffers on one device. */
@Timeout(120)
class DeviceGroupTest {
  private static final int[] DATA = {3, -1, 4, Integer.MIN_VALUE};
  private static final Policy STRICT =
      new Policy().with(next -> next.backOffNanos = Duration.ofHours(1).toNanos());

  @MultiDevice
  @Test
  void aBufferOutlastsOtherWorkAndMovesToAnotherDevice() {
    List<Adapter> devices = TestDevices.require(2).subList(0, 2);
    try (Engine engine = Engines.open(STRICT.with(next -> next.roundRobin = true), devices)) {
      Scheduler scheduler = Wrappers.unwrap(engine).scheduler();
      Meter meter = scheduler.newMeter();
      int[] data = DATA;
      for (Adapter device : devices) {
        try (DeviceGroup group = scheduler.reserve(1, device.facts()::equals, meter)) {
          assertThat(group.facts().get(0)).isEqualTo(device.facts());
          int buffer = write(group, data);
          engine.rollouts(batch(5, 100));
          data = read(group, buffer);
        }
      }
      assertThat(data).isNotSameAs(DATA).isEqualTo(DATA);
    }
  }

  @Test
  void aLossThatOtherWorkFindsEndsTheGroupAndTheNextIsElsewhere() {
    FakeDevice gpu = FakeDevice.gpu("gpu");
    try (Engine engine = Engines.open(STRICT, gpu)) {
      Scheduler scheduler = Wrappers.unwrap(engine).scheduler();
      Meter meter = scheduler.newMeter();
      try (DeviceGroup group = scheduler.reserve(1, any -> true, meter)) {
        int buffer = write(group, DATA);
        gpu.driver =
            (number, commands, honestly) -> {
              throw FakeDevice.failure(DeviceException.Reason.LOST);
            };
        engine.rollouts(batch(1, 1));
        assertThatThrownBy(() -> read(group, buffer)).isInstanceOf(DeviceException.class);
      }
      try (DeviceGroup group = scheduler.reserve(1, any -> true, meter)) {
        assertThat(group.facts().get(0).id()).isEqualTo("jvm");
        assertThat(read(group, write(group, DATA))).isEqualTo(DATA);
      }
      assertThat(failures(meter.report())).containsExactly("gpu lost");
    }
  }

  @Test
  void aHungCallEnds() {
    FakeDevice gpu = FakeDevice.gpu("gpu");
    gpu.driver =
        (number, commands, honestly) -> {
          throw FakeDevice.hang();
        };
    try (Engine engine =
        Engines.open(
            STRICT.with(
                next -> {
                  next.launchNanos = Duration.ofMillis(1).toNanos();
                  next.deadlineNanos = Duration.ofMillis(300).toNanos();
                }),
            gpu)) {
      Scheduler scheduler = Wrappers.unwrap(engine).scheduler();
      Meter meter = scheduler.newMeter();
      assertThatThrownBy(() -> write(scheduler.reserve(1, any -> true, meter), DATA))
          .isInstanceOf(DeviceException.class);
      assertThat(failures(meter.report())).containsExactly("gpu hung");
    }
  }

  @Test
  void closingAGroupFreesItsBuffers() {
    FakeDevice gpu = FakeDevice.gpu("gpu");
    try (Engine engine = Engines.open(gpu)) {
      Scheduler scheduler = Wrappers.unwrap(engine).scheduler();
      try (DeviceGroup group = scheduler.reserve(1, any -> true, scheduler.newMeter())) {
        write(group, DATA);
        assertThat(gpu.handles).hasValue(2);
      }
      until(() -> gpu.handles.get() == 1);
    }
  }

  private static int write(DeviceGroup group, int[] data) {
    return group.call(
        1,
        device -> {
          int buffer = device.allocate(Kind.INT, data.length);
          device.execute(List.of(new Command.Write(buffer, 0, data, 0, data.length)));
          return buffer;
        });
  }

  private static int[] read(DeviceGroup group, int buffer) {
    int[] data = new int[DATA.length];
    group.call(
        1, device -> device.execute(List.of(new Command.Read(buffer, 0, data, 0, data.length))));
    return data;
  }
}
