package dev.manyplay.internal.rollout;

import dev.manyplay.internal.device.DeviceFacts;

/**
 * How one launch lays its rollouts over lanes.
 *
 * @param position the first of its consecutive positions
 * @param skipped the rollouts of each that come before this launch's
 * @param rollouts of each position
 * @param fanIn the lanes that the device adds into one tally; with 1 it adds nothing
 */
record LaunchShape(
    int position,
    int positions,
    long skipped,
    long rollouts,
    int lanesEach,
    int perLane,
    int fanIn) {

  /** Keeps a lane's counts, and a sum's, within an int. */
  static final int MOST_PER_LANE = 1 << 20;

  /** How many times over a long launch fills the device, so that its last lanes matter little. */
  private static final int FILLS = 4;

  /** Lanes of a GPU idle until the longest ends, which evens out over this many rollouts. */
  private static final int EVEN_RUN = 32;

  /** With so many rollouts for each lane in a queued launch, fewer lanes play longer runs. */
  private static final int QUICK_RUN = 8;

  private static final int QUEUED_RUN = 128;

  /** Up to here, reading every tally is quicker than a second kernel. */
  private static final int READ_WHOLE_BYTES = 32 << 10;

  private static final int FEW_SUMS = 2048;
  private static final int LEAST_FAN_IN = 16;
  private static final int MOST_FAN_IN = 128;

  /** Returns the lanes for a queued launch, which is so short that its tallies' cost shows. */
  static int queuedLanes(DeviceFacts device, long count) {
    boolean quick = device.gpu() && count / QUICK_RUN >= device.lanes();
    return quick
        ? (int) Math.max(device.lanes() / 2, Math.min(count / QUEUED_RUN, Integer.MAX_VALUE))
        : Integer.MAX_VALUE;
  }

  static LaunchShape of(Snapshot batch, DeviceFacts device, int mostLanes, long from, long count) {
    long each = batch.rolloutsEach;
    int positions = (int) Math.max(1, count / each);
    long rollouts = count / positions;
    long filling = count <= device.lanes() ? count : filling(device.lanes(), count);
    long wanted = Math.max(1, Math.min(filling, mostLanes) / positions);
    int perLane = (int) Math.min(MOST_PER_LANE, ceilDiv(rollouts, wanted));
    int lanes = (int) ceilDiv(rollouts, perLane);
    long all = (long) lanes * positions;
    int fanIn = 1;
    if (device.gpu() && all * batch.tallyLength() * Long.BYTES > READ_WHOLE_BYTES) {
      int sums =
          (int) ceilDiv(lanes, Math.max(LEAST_FAN_IN, Math.min(MOST_FAN_IN, all / FEW_SUMS)));
      fanIn = (int) ceilDiv(lanes, sums);
      lanes = sums * fanIn;
    }
    return new LaunchShape(
        (int) (from / each), positions, from % each, rollouts, lanes, perLane, fanIn);
  }

  private static long filling(long lanes, long count) {
    long even = count / EVEN_RUN;
    return Math.max(lanes, Math.min(FILLS * lanes, even));
  }

  /** Returns the shape of one lane that plays some rollouts of one position. */
  static LaunchShape lane(int position, long skipped, int rollouts) {
    return new LaunchShape(position, 1, skipped, rollouts, 1, Math.max(1, rollouts), 1);
  }

  int lanes() {
    return positions * lanesEach;
  }

  /** Returns how many tallies the host reads for each position. */
  int sumsEach() {
    return lanesEach / fanIn;
  }

  /** Returns the rollouts that consecutive lanes of one position play. */
  int played(int firstLane, int lanes) {
    return (int)
        Math.max(0, Math.min((long) lanes * perLane, rollouts - (long) firstLane * perLane));
  }

  private static long ceilDiv(long dividend, long divisor) {
    return (dividend - 1) / divisor + 1;
  }
}
