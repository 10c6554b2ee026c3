package dev.manyplay.internal.rollout;

import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.engine.GameKernel;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Chooses {@link RolloutKernels#BURST}. Restarting a lane early can pay where lanes run in step,
 * playouts differ in length and a state is quick to load.
 */
final class Bursts {
  /** A burst that no playout reaches. */
  static final int WHOLE_PLAYOUT = 1 << 20;

  /** With fewer rollouts in a lane, a launch's time says little about its burst. */
  static final int LEAST_TIMED_RUN = 8;

  private static final int SMALL_STATE_WORDS = 48;
  private static final int SAMPLES = 32;
  private static final double UNEVEN = 1.4;

  /** From here on whole playouts cannot win, and trying them could overrun a launch's limit. */
  private static final double VERY_UNEVEN = 2.2;

  private static final int SHORTEST = 2;
  private static final int LONGEST = 24;

  /**
   * From this many rollouts for each lane of a device, a new sample costs little beside a batch.
   */
  private static final int WORTH_SAMPLING = 64;

  /** The latest race for a kernel on a device, and a hash of the batch that it was set up for. */
  private record Sampled(int batch, BurstRace race) {}

  private static final Map<GameKernel, Map<String, Sampled>> RACES = new WeakHashMap<>();

  private Bursts() {}

  static BurstRace of(Snapshot batch, DeviceFacts device, LaunchShape shape) {
    if (shape.perLane() == 1
        || !device.gpu()
        || batch.kernel().layout().words() > SMALL_STATE_WORDS) {
      return BurstRace.settled(WHOLE_PLAYOUT);
    }
    int hash = 31 * batch.horizon + batch.positions;
    int[] first = batch.records.page(0);
    for (int i = RolloutKernels.KEY_WORDS; i < batch.recordWords; i++) {
      hash = 31 * hash + first[i];
    }
    boolean large = batch.positions * batch.rolloutsEach / WORTH_SAMPLING >= device.lanes();
    Map<String, Sampled> byDevice;
    synchronized (RACES) {
      byDevice = RACES.computeIfAbsent(batch.kernel(), unknown -> new ConcurrentHashMap<>());
    }
    Sampled latest = byDevice.get(device.id());
    if (latest == null || (large && latest.batch != hash)) {
      latest = new Sampled(hash, sample(batch));
      byDevice.put(device.id(), latest);
    }
    return latest.race;
  }

  private static BurstRace sample(Snapshot batch) {
    long total = 0;
    long longest = 0;
    for (int i = 0; i < SAMPLES; i++) {
      int position = (int) ((long) i * batch.positions / SAMPLES);
      long[] tally = RolloutReplay.tally(batch, LaunchShape.lane(position, i, 1), 1);
      if (tally == null) {
        return BurstRace.settled(WHOLE_PLAYOUT);
      }
      total += tally[RolloutKernels.PLIES];
      longest = Math.max(longest, tally[RolloutKernels.PLIES]);
    }
    double mean = (double) total / SAMPLES;
    if (longest <= UNEVEN * mean) {
      return BurstRace.settled(WHOLE_PLAYOUT);
    }
    int burst = (int) Math.max(SHORTEST, Math.min(LONGEST, mean / 3));
    return longest > VERY_UNEVEN * mean
        ? BurstRace.settled(burst)
        : new BurstRace(burst, WHOLE_PLAYOUT);
  }
}
