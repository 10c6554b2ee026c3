package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;
import java.util.List;

/**
 * Work in units, numbered from 0, whose results depend on nothing but their number.
 *
 * <p>Each device calls from its own thread, all at once. A unit may be run several times, on any
 * device and even after the job has ended, when nothing comes of it. Only one run of each unit is
 * committed.
 *
 * <p>A {@link DeviceException} from any method moves the work elsewhere. A {@link UnitFailure} ends
 * the job once no lower unit can fail. Anything else ends it at once.
 */
public interface Job {
  long units();

  /**
   * Returns a small key that is equal for jobs with the same kernels and about the same cost for a
   * unit. Measured speeds are remembered under it.
   */
  Object profile();

  /** Returns what keeps its game from devices. If anything does, the JVM does all the work. */
  default List<String> problems() {
    return List.of();
  }

  /** Loads the kernels with {@link Device#kernel}. The device holds no work meanwhile. */
  void prepare(Device device);

  /**
   * Returns how many units to run next, from 1 to {@code most}. It must be quick, and may ask the
   * device only for its facts and its memory budget.
   *
   * @param wanted what would fill one launch, by measured time; a job whose runs resume over many
   *     launches may take more
   * @param most the device's fair share of what is left, at least {@code wanted}
   */
  default long fit(Device device, long from, long wanted, long most) {
    return wanted;
  }

  /**
   * Runs units and keeps their results aside, or leaves their launches to {@link Shard#advance}.
   */
  Shard run(Device device, long from, long count);

  /**
   * Forgets all that a device has committed, because those units will be committed again. A job
   * whose commits overwrite need do nothing.
   */
  default void revoke(int device) {}
}
