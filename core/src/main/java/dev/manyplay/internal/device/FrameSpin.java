package dev.manyplay.internal.device;

/**
 * Keeps a thread awake while it waits for a GPU's work of a few milliseconds, such as a game's
 * frame. Waking each thread on the way back to the caller would be a large part of such a wait.
 */
public final class FrameSpin {
  private static final long LONGEST_NANOS = 5_000_000;

  /** The caller, the device's thread and a worker may all be spinning. */
  private static final int FEWEST_PROCESSORS = 8;

  private final boolean allowed;
  private long lastWait = Long.MAX_VALUE;

  /** Any other device needs the cores itself. */
  public FrameSpin(boolean gpu) {
    this(gpu, Runtime.getRuntime().availableProcessors());
  }

  FrameSpin(boolean gpu, int processors) {
    allowed = gpu && processors >= FEWEST_PROCESSORS;
  }

  /** Returns for how long the next wait may spin. */
  public long nanos() {
    return allowed && lastWait < LONGEST_NANOS ? LONGEST_NANOS : 0;
  }

  public void waited(long nanos) {
    lastWait = nanos;
  }
}
