package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;

/**
 * One run and its results. Used on its device's thread; its last turn includes check and commit.
 */
public interface Shard {
  /**
   * Does the next launch's worth of a long run, and returns whether more is left. Other work gets
   * the device between two calls.
   */
  default boolean advance() {
    return false;
  }

  /** Adds the results to the job's. No two commits or revocations of a job overlap. */
  void commit();

  /** Returns how many units {@link #spotCheck} would replay; 0 if it has nothing to check. */
  default long sampleUnits() {
    return 0;
  }

  /**
   * Replays a small part on the JVM. The scheduler calls it as often as its budget allows.
   *
   * @throws DeviceException with {@code WRONG_ANSWER} if the results differ
   */
  default void spotCheck() {}
}
