package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.PrimitiveArrays;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.Supplier;

/**
 * A device as work sees it, on the device's own thread. Calls are timed for the report, watched for
 * hangs and held to the memory cap. Failures are {@link DeviceException}s; let them pass.
 */
public interface Device {
  DeviceFacts facts();

  /** Returns the device's place in its scheduler, as {@link Job#revoke} names it. */
  int index();

  /**
   * Returns a kernel's handle, which is good for this turn. The first time, it builds the kernel
   * and, unless this is the JVM, tests it; after that it is a look-up.
   */
  int kernel(KernelImage image, Supplier<SelfTest> test);

  /**
   * Returns a buffer of at least this length that all work reuses. Its contents last for this turn,
   * unless the same slot and kind are asked for with a greater length.
   *
   * @param slot a small number that tells the caller's buffers apart
   */
  int scratch(int slot, Kind kind, int length);

  /**
   * Returns a buffer of exactly this length. It lasts until it is freed, or the run ends, or the
   * {@link DeviceGroup} is closed.
   */
  int allocate(Kind kind, int length);

  /** Returns a buffer, as {@link #allocate} does, with the contents of a primitive array. */
  default int upload(Object array) {
    int length = Array.getLength(array);
    int buffer = allocate(PrimitiveArrays.kindOf(array), length);
    execute(List.of(new Command.Write(buffer, 0, array, 0, length)));
    return buffer;
  }

  void free(int buffer);

  /**
   * Returns a value that later turns find again under its key, with the buffers that {@code make}
   * allocated. Only a few are kept, and none once memory runs short, so ask in every turn.
   */
  <T> T cached(Object key, Class<T> type, Supplier<T> make);

  /** Runs commands with no proof that they ran; launches go through a {@link CommandList}. */
  Timings execute(List<Command> commands);

  /** Tells the report that resident work has held a part of its results against the JVM. */
  void countSpotCheck();

  /** Returns an odd number, never 1, that no recent launch has used. */
  int nonce();

  /** Returns a sizer that starts at so many units, and aims at the longest launch. */
  LaunchSizer newSizer(long leastUnits, int mostGrowth);

  /** Returns the bytes that one run's buffers should stay within. It halves on out-of-memory. */
  long memoryBudget();

  /**
   * Throws {@link java.util.concurrent.CancellationException} if nobody wants this run's results
   * any more. Long work on the host calls it now and then.
   */
  void checkWanted();
}
