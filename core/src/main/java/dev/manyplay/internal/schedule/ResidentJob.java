package dev.manyplay.internal.schedule;

/**
 * Work in steps whose state stays in the buffers of a {@link DeviceGroup}. It is made from the last
 * checkpoint, and dropped after any exception. A step may depend only on the state and on its own
 * number, because a {@link ResidentRunner} replays steps after a failure.
 */
public interface ResidentJob {
  /** Takes steps from number {@code from} on, at least 1 and at most so many; returns how many. */
  long step(long from, long most);

  /** Replaces the checkpoint with the state on the devices, wholly or not at all. */
  void checkpoint();

  /** Returns the step of a checkpoint that it took by itself, alongside its steps; or else 0. */
  default long checkpointedStep() {
    return 0;
  }

  /** Called right after a checkpoint when {@link DeviceGroup#shares} have changed. */
  default void rebalance() {}
}
