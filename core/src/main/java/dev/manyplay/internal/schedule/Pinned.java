package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A pin on one session of a device. */
final class Pinned implements Pin {
  private final Dispatcher dispatcher;
  private final DeviceState state;
  private final int epoch;
  private final Meter unread;
  private @Nullable DeviceException failure;
  private boolean closed;

  Pinned(Dispatcher dispatcher, DeviceState state, Meter unread) {
    this.dispatcher = dispatcher;
    this.state = state;
    this.unread = unread;
    epoch = state.epoch;
  }

  @Override
  public DeviceFacts facts() {
    return state.facts;
  }

  @Override
  public <T> Supplier<T> start(Meter meter, long units, Function<Device, T> work) {
    if (closed) {
      throw new IllegalStateException("the pin is closed");
    } else if (failure != null) {
      throw failure;
    }
    List<T> result = new ArrayList<>(1);
    DeviceCall call =
        new DeviceCall(
            device -> {
              device.holdFor(this);
              result.add(work.apply(device));
            },
            epoch,
            meter,
            units,
            null);
    dispatcher.noteAbsent(meter, null, System.nanoTime());
    dispatcher.post(state, call);
    return () -> {
      try {
        call.await();
      } catch (DeviceException e) {
        failure = e;
        throw e;
      }
      return result.get(0);
    };
  }

  @Override
  public void close() {
    synchronized (dispatcher) {
      if (!closed && !dispatcher.closed) {
        dispatcher.post(
            state, new DeviceCall(device -> device.freeHeldBy(this), epoch, unread, -1, null));
      }
      closed = true;
    }
  }
}
