package dev.manyplay.internal.swarm.kernel;

import dev.manyplay.internal.kernel.Terminates;

/**
 * The nearest few of the records offered, ordered by distance and then by each record's first word,
 * its name. The order of the offers therefore never shows.
 *
 * <p>Offers are piled up and ranked together. Keeping them sorted would have a GPU's lanes wait for
 * each other at every offer.
 */
@Terminates
final class Nearest {
  static final int CAPACITY = 16;

  private static final int PILE = 2 * CAPACITY;
  private static final byte VACANT = -1;

  /** How many records {@link #rank} found. */
  int size;

  /** Nothing farther than this squared distance can enter. */
  float bound;

  /** The bits of squared distances, which order as the floats do. */
  private final int[] distances = new int[PILE];

  private final int[] records = new int[PILE];

  /** The place in the pile of each rank. */
  private final byte[] places = new byte[CAPACITY];

  private int piled;
  private int limit;

  /** The last name that can enter from exactly the bound. */
  private int lastName;

  /** Empties the list, which will keep up to {@code most} records strictly within the range. */
  void reset(int most, float rangeSquared) {
    piled = 0;
    limit = most;
    lastName = Integer.MAX_VALUE;
    int bits = Float.floatToRawIntBits(rangeSquared) - 1;
    bound = most == 0 ? 0 : Float.intBitsToFloat(Math.max(0, bits));
  }

  boolean isFull() {
    return piled == PILE;
  }

  /** Takes a record that is no farther than {@link #bound}. The pile must not be full. */
  void offer(float distanceSquared, int record, int[] buffer, int words) {
    if (distanceSquared < bound || buffer[record * words] <= lastName) {
      distances[piled] = Float.floatToRawIntBits(distanceSquared);
      records[piled] = record;
      piled++;
    }
  }

  /** Drops all of a full pile but the nearest, and narrows the bound to them. */
  void thin(int[] buffer, int words) {
    rank(buffer, words);
    piled = 0;
    if (size > 0) {
      bound = distanceSquared(size - 1);
      lastName = buffer[record(size - 1) * words];
    }
    int kept = 0;
    for (int rank = 0; rank < size; rank++) {
      kept |= 1 << places[rank];
    }
    for (; kept != 0; kept &= kept - 1) {
      int place = Integer.numberOfTrailingZeros(kept);
      distances[piled] = distances[place];
      records[piled] = records[place];
      piled++;
    }
  }

  /** Orders the nearest of all offers so far. */
  void rank(int[] buffer, int words) {
    size = Math.min(piled, limit);
    for (int rank = 0; rank < CAPACITY; rank++) {
      places[rank] = VACANT;
    }
    for (int place = piled; place < PILE; place++) {
      distances[place] = Integer.MAX_VALUE;
    }
    for (int place = 0; place < piled; place++) {
      int distance = distances[place];
      int nearer = 0;
      // A constant length, so that it unrolls.
      for (int other = 0; other < PILE; other++) {
        nearer += (distances[other] - distance) >>> 31;
      }
      settle(place, nearer, buffer, words);
    }
  }

  /**
   * Gives up the list, and returns its room for twice as many words. A GPU has no more to spare.
   */
  int[] vacate() {
    size = 0;
    return records;
  }

  int record(int rank) {
    return records[places[rank]];
  }

  float distanceSquared(int rank) {
    return Float.intBitsToFloat(distances[places[rank]]);
  }

  /** Records at one distance have the same first rank, and share out the next ones by name. */
  private void settle(int place, int firstRank, int[] buffer, int words) {
    int homeless = place;
    for (int rank = firstRank; rank < size && homeless != VACANT; rank++) {
      int resident = places[rank];
      if (resident == VACANT
          || buffer[records[homeless] * words] < buffer[records[resident] * words]) {
        places[rank] = (byte) homeless;
        homeless = resident;
      }
    }
  }
}
