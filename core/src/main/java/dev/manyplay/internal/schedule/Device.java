package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import java.util.List;

/**
 * A device as work sees it, on the device's own thread. Calls are timed for the report, watched for
 * hangs and held to the memory cap. Failures are {@link DeviceException}s; let them pass.
 */
public interface Device {
  DeviceFacts facts();

  /** Returns the device's place in its scheduler, as {@link Job#revoke} names it. */
  int index();

  /**
   * Returns a kernel's handle, which is good for this run or pinned call. The first time, it builds
   * the kernel and, unless this is the JVM, tests it; after that it is a look-up.
   */
  int kernel(KernelImage image, SelfTest test);

  /**
   * Returns a buffer of at least this length that all work reuses. Its contents last for one run or
   * pinned call, unless the same slot and kind are asked for with a greater length. A self-test may
   * overwrite it, so ask for kernels first.
   *
   * @param slot a small number that tells the caller's buffers apart
   */
  int scratch(int slot, Kind kind, int length);

  /**
   * Returns a buffer of exactly this length. It lasts until it is freed, or the run ends, or for
   * pinned work until the pin is closed.
   */
  int allocate(Kind kind, int length);

  void free(int buffer);

  /** Runs commands, which should take no longer than {@link #launchNanos} together. */
  Timings execute(List<Command> commands);

  /** Returns a number, never 0, that no recent launch has used. */
  int nonce();

  /** Returns the time to aim for in one {@link #execute}. */
  long launchNanos();

  /** Returns the bytes that one run's buffers should stay within. It halves on out-of-memory. */
  long memoryBudget();

  /**
   * Throws {@link java.util.concurrent.CancellationException} if nobody wants this run's results
   * any more. Work of many launches calls it between them.
   */
  void checkWanted();
}
