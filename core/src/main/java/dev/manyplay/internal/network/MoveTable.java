package dev.manyplay.internal.network;

import dev.manyplay.internal.kernel.Terminates;

/**
 * Finds a move's output on a device. It is a hash table with linear probing, at most half full. A
 * slot is a move and its output; output 0 belongs to a value, so it marks an empty slot.
 */
@Terminates
public final class MoveTable {
  private static final int SHIFT = 0;
  private static final int UNKNOWN_OUTPUT = 1;
  private static final int SLOTS = 2;

  private MoveTable() {}

  public static int[] of(Encoding encoding) {
    int slots = 4 * Integer.highestOneBit(Math.max(1, encoding.moves().length));
    int[] words = new int[SLOTS + 2 * slots];
    words[SHIFT] = Integer.numberOfLeadingZeros(slots - 1);
    words[UNKNOWN_OUTPUT] = encoding.outputs() - 1;
    for (int move : encoding.moves()) {
      int slot = find(words, 0, move);
      words[slot] = move;
      words[slot + 1] = encoding.moveOutput(move);
    }
    return words;
  }

  /** Returns {@link Encoding#moveOutput} from the table that begins at {@code at}. */
  public static int output(int[] words, int at, int move) {
    int output = words[find(words, at, move) + 1];
    return output == 0 ? words[at + UNKNOWN_OUTPUT] : output;
  }

  /** Returns where the move's slot begins, or else the empty one that it would take. */
  private static int find(int[] words, int at, int move) {
    int shift = words[at + SHIFT];
    int slot = (move * 0x9E37_79B9) >>> shift;
    while (words[at + SLOTS + 2 * slot] != move && words[at + SLOTS + 2 * slot + 1] != 0) {
      slot = (slot + 1) & (-1 >>> shift);
    }
    return at + SLOTS + 2 * slot;
  }
}
