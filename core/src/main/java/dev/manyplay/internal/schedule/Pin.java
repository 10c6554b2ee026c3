package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A hold on one device, for work that keeps its buffers there. Other work runs between its calls.
 * One thread at a time.
 *
 * <p>After a {@link DeviceException} the buffers are gone and every call throws it again: close the
 * pin, take another, and replay from a checkpoint. This also happens when other work finds the
 * device lost or wrong.
 */
public interface Pin extends AutoCloseable {
  DeviceFacts facts();

  /**
   * Runs work on the device's thread and waits for it. If the device hangs, this throws while the
   * work may still be running. A {@link DeviceException} is recorded in the meter, and rests the
   * device.
   *
   * @param units what the report credits to the device if the work succeeds
   * @throws java.util.concurrent.CancellationException on an interrupt, or if the engine closes
   */
  default <T> T call(Meter meter, long units, Function<Device, T> work) {
    return start(meter, units, work).get();
  }

  /** Begins a {@link #call}. The supplier waits for its end, and throws as the call would. */
  <T> Supplier<T> start(Meter meter, long units, Function<Device, T> work);

  /** Frees the pin's buffers. */
  @Override
  void close();
}
