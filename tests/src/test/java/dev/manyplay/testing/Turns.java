package dev.manyplay.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.DeviceGroup;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.schedule.Scheduler;
import java.util.List;
import java.util.function.Consumer;

/** Runs code on a device's thread, as the scheduler runs resident work. */
public final class Turns {
  private Turns() {}

  /** Gives work one turn on a device, and returns the report's compiler. */
  public static String on(Adapter adapter, Consumer<Device> work) {
    try (Scheduler scheduler =
        Engines.scheduler(new Policy(), List.of(adapter), TestDevices.jvm())) {
      Meter meter = scheduler.newMeter();
      try (DeviceGroup group = scheduler.reserve(1, facts -> true, meter)) {
        group.run(
            member -> 1,
            (member, device) -> {
              assertThat(device.facts().id()).isEqualTo(adapter.facts().id());
              work.accept(device);
              return false;
            });
      }
      return meter.report().devices().get(0).compiler();
    }
  }
}
