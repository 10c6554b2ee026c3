package dev.manyplay.internal.state;

import org.jspecify.annotations.Nullable;

/** How positions become a fixed number of words: by their fields, or as names of snapshots. */
public interface StateCodec {
  /** Returns the length of a packed state. */
  int words();

  /** Returns how many of the first words depend on the position alone, and so can be compared. */
  default int contentWords() {
    return words();
  }

  boolean fits(Object state);

  void pack(Object state, int[] to, int at);

  default int[] pack(Object state) {
    int[] packed = new int[words()];
    pack(state, packed, 0);
    return packed;
  }

  /** Copies a packed state so that it outlasts the words that it came from. */
  default void keep(int[] from, int fromAt, int[] to, int at) {
    System.arraycopy(from, fromAt, to, at, words());
  }

  /** Returns the path of a shared field that keeps two positions from one kernel, or null. */
  default @Nullable String sharedDifference(Object one, Object other) {
    return null;
  }

  /** Refuses a position that its rules could tell from a copy, by way of a static. */
  default void checkApartFromStatics(Object state) {}
}
