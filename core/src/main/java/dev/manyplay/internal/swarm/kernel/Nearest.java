package dev.manyplay.internal.swarm.kernel;

import dev.manyplay.internal.kernel.Terminates;

/**
 * The nearest few of the records offered, ordered by distance and then by each record's first word.
 * The order of the offers therefore never shows.
 */
@Terminates
final class Nearest {
  static final int CAPACITY = 16;

  final float[] distancesSquared = new float[CAPACITY];
  final int[] records = new int[CAPACITY];
  int size;

  /** Nothing farther than this squared distance can enter. */
  float bound;

  private int limit;

  /** Empties the list, which will keep up to {@code most} records strictly within the range. */
  void reset(int most, float rangeSquared) {
    size = 0;
    limit = most;
    bound = Float.intBitsToFloat(Math.max(0, Float.floatToRawIntBits(rangeSquared) - 1));
  }

  /** Takes a record that is no farther than {@link #bound}. */
  void offer(float distanceSquared, int record, int[] buffer, int words) {
    int at = size;
    if (at < limit) {
      size++;
    } else if (at > 0 && precedes(distanceSquared, record, at - 1, buffer, words)) {
      at--;
    } else {
      return;
    }
    while (at > 0 && precedes(distanceSquared, record, at - 1, buffer, words)) {
      distancesSquared[at] = distancesSquared[at - 1];
      records[at] = records[at - 1];
      at--;
    }
    distancesSquared[at] = distanceSquared;
    records[at] = record;
    if (size == limit) {
      bound = distancesSquared[size - 1];
    }
  }

  private boolean precedes(float distanceSquared, int record, int entry, int[] buffer, int words) {
    float listed = distancesSquared[entry];
    if (distanceSquared == listed) {
      return buffer[record * words] < buffer[records[entry] * words];
    }
    return distanceSquared < listed;
  }
}
