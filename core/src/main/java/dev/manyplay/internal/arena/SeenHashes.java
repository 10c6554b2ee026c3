package dev.manyplay.internal.arena;

/**
 * A set of well-mixed hashes in at most 16 MB. Once it is full it remembers no more, and takes any
 * hash that it does not hold as new.
 */
final class SeenHashes {
  private static final int MOST = 1 << 20;

  /** Open addressing, at most half full. 0 is a free slot, so a hash has its lowest bit set. */
  private long[] slots = new long[256];

  private long count;

  SeenHashes() {}

  SeenHashes(SeenHashes other) {
    slots = other.slots.clone();
    count = other.count;
  }

  /** Returns how many hashes were new. */
  long count() {
    return count;
  }

  boolean contains(long hash) {
    return slots[slotOf(hash | 1)] != 0;
  }

  /** Returns whether the hash is new. */
  boolean add(long hash) {
    if (contains(hash)) {
      return false;
    }
    if (++count <= MOST) {
      if (2 * count > slots.length) {
        grow();
      }
      slots[slotOf(hash | 1)] = hash | 1;
    }
    return true;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long hash : old) {
      if (hash != 0) {
        slots[slotOf(hash)] = hash;
      }
    }
  }

  private int slotOf(long hash) {
    int slot = (int) (hash >>> 32) & (slots.length - 1);
    while (slots[slot] != 0 && slots[slot] != hash) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
