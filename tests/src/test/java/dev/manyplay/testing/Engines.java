package dev.manyplay.testing;

import dev.manyplay.Engine;
import dev.manyplay.EngineFactory;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.schedule.Scheduler;
import java.util.List;

/** Opens engines on given adapters, real or fake, and with settings that users cannot reach. */
public final class Engines {
  private Engines() {}

  public static Engine open(Adapter... devices) {
    return open(new Policy(), List.of(devices));
  }

  public static Engine open(Policy policy, Adapter... devices) {
    return open(policy, List.of(devices));
  }

  public static Engine open(Policy policy, List<? extends Adapter> devices) {
    return open(policy, devices, TestDevices.jvm());
  }

  public static Engine open(Policy policy, List<? extends Adapter> devices, Adapter standBy) {
    return EngineFactory.of(new EngineCore(scheduler(policy, devices, standBy), 2));
  }

  /** Mesa's software device compiles as it launches, which on a busy machine looks like a hang. */
  public static Scheduler scheduler(
      Policy policy, List<? extends Adapter> devices, Adapter standBy) {
    boolean slow = devices.stream().anyMatch(TestDevices::isLlvmpipe);
    Policy patient = policy.with(next -> next.deadlineNanos *= slow ? 10 : 1);
    return new Scheduler(List.copyOf(devices), standBy, patient);
  }
}
