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
  private final Board board;
  private final Station station;
  private final int epoch;
  private final Meter unread;
  private @Nullable DeviceException failure;
  private boolean closed;

  Pinned(Board board, Station station, Meter unread) {
    this.board = board;
    this.station = station;
    this.unread = unread;
    epoch = station.epoch;
  }

  @Override
  public DeviceFacts facts() {
    return station.facts;
  }

  @Override
  public <T> Supplier<T> start(Meter meter, long units, Function<Device, T> work) {
    if (closed) {
      throw new IllegalStateException("the pin is closed");
    } else if (failure != null) {
      throw failure;
    }
    List<T> result = new ArrayList<>(1);
    Errand errand =
        new Errand(
            device -> {
              device.holdFor(this);
              result.add(work.apply(device));
            },
            epoch,
            meter,
            units,
            null);
    board.noteAbsent(meter, null, System.nanoTime());
    board.post(station, errand);
    return () -> {
      try {
        errand.await();
      } catch (DeviceException e) {
        failure = e;
        throw e;
      }
      return result.get(0);
    };
  }

  @Override
  public void close() {
    synchronized (board) {
      if (!closed && !board.closed) {
        board.post(station, new Errand(device -> device.freeHeldBy(this), epoch, unread, -1, null));
      }
      closed = true;
    }
  }
}
