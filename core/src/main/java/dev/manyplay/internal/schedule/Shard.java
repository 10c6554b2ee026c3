package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;

/** The results of one run. Used on its device's thread, before that device runs anything else. */
public interface Shard {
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
