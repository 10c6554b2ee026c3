package dev.manyplay.internal.rollout;

import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.engine.GameKernel;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Chooses {@link RolloutKernels#BURST}. Restarting a lane early pays where lanes run in step,
 * playouts differ in length and a state is quick to load.
 */
final class Bursts {
  /** A burst that no playout reaches. */
  static final int WHOLE_PLAYOUT = 1 << 20;

  private static final int SMALL_STATE_WORDS = 48;
  private static final int SAMPLES = 32;
  private static final double UNEVEN = 1.4;
  private static final int SHORTEST = 2;
  private static final int LONGEST = 24;

  /**
   * From this many rollouts for each lane of a device, a new sample costs little beside a batch.
   */
  private static final int WORTH_SAMPLING = 64;

  /** The latest choice for a kernel, and a hash of the batch that it was made for. */
  private record ChosenBurst(int batch, int burst) {}

  private static final Map<GameKernel, ChosenBurst> CHOICES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Bursts() {}

  static int choose(Snapshot batch, DeviceFacts device, LaunchShape shape) {
    if (shape.perLane() == 1
        || !device.gpu()
        || batch.kernel().layout().words() > SMALL_STATE_WORDS) {
      return WHOLE_PLAYOUT;
    }
    int hash = 31 * batch.horizon + batch.positions;
    for (int i = RolloutKernels.KEY_WORDS; i < batch.recordWords; i++) {
      hash = 31 * hash + batch.records[i];
    }
    boolean large = batch.positions * batch.rolloutsEach / WORTH_SAMPLING >= device.lanes();
    ChosenBurst choice = CHOICES.get(batch.kernel());
    if (choice == null || (large && choice.batch != hash)) {
      choice = new ChosenBurst(hash, sample(batch));
      CHOICES.put(batch.kernel(), choice);
    }
    return choice.burst;
  }

  private static int sample(Snapshot batch) {
    long total = 0;
    long longest = 0;
    for (int i = 0; i < SAMPLES; i++) {
      int position = (int) ((long) i * batch.positions / SAMPLES);
      long[] tally = RolloutReplay.tally(batch, LaunchShape.lane(position, i, 1), 1);
      if (tally == null) {
        return WHOLE_PLAYOUT;
      }
      total += tally[RolloutKernels.PLIES];
      longest = Math.max(longest, tally[RolloutKernels.PLIES]);
    }
    double mean = (double) total / SAMPLES;
    return longest > UNEVEN * mean
        ? (int) Math.max(SHORTEST, Math.min(LONGEST, mean / 3))
        : WHOLE_PLAYOUT;
  }
}
