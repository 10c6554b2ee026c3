package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;

/** A short run of a newly built kernel, compared with the JVM. */
@FunctionalInterface
public interface SelfTest {
  /** Throws a {@link DeviceException} with {@code WRONG_ANSWER} if the results differ. */
  void run(Device device, int kernel);
}
