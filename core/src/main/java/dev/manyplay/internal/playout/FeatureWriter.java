package dev.manyplay.internal.playout;

import org.jspecify.annotations.Nullable;

/**
 * Writes what a game's {@code features} gives into a buffer, and hashes the calls that it makes.
 * Stored networks depend on the words and on the hash.
 *
 * <p>A call writes one word, except that {@link #bits} writes one for each half of its mask that is
 * not zero, the low half first.
 */
public final class FeatureWriter {
  // The kinds of call.
  public static final int FLAG = 1;
  public static final int BITS = 2;
  public static final int ONE_OF = 3;
  public static final int NUMBER = 4;

  private static final int INFINITY = 0x7F80_0000;

  private final boolean describes;
  private int @Nullable [] words;
  private int next;
  private int end;
  private int hash;

  /**
   * @param describes whether to write, in place of each word, its kind and its mask or count
   */
  public FeatureWriter(boolean describes) {
    this.describes = describes;
  }

  /** Starts a position. Words past the room are counted, but not written. */
  public void begin(int[] to, int at, int room) {
    words = to;
    next = at;
    end = at + room;
    hash = 0;
  }

  /** Returns the room that is left, which is negative if there was too little. */
  public int roomLeft() {
    return end - next;
  }

  /** Returns a hash of the kinds, masks and counts so far. */
  public int hash() {
    return hash;
  }

  /** Returns the {@link #hash} after one more word. */
  public static int extend(int hash, int kind, int argument) {
    int mixed = (Integer.rotateLeft(hash, 13) + kind) * 0x9E37_79B1 + argument;
    return (mixed ^ (mixed >>> 15)) * 0x85EB_CA6B;
  }

  public void flag(boolean value) {
    add(FLAG, 0, value ? 1 : 0);
  }

  public void bits(long bits, long mask) {
    if ((int) mask != 0) {
      add(BITS, (int) mask, (int) (bits & mask));
    }
    if ((int) (mask >>> 32) != 0) {
      add(BITS, (int) (mask >>> 32), (int) ((bits & mask) >>> 32));
    }
  }

  public void oneOf(int value, int count) {
    if (count < 1 || value < -1 || value >= count) {
      throw new IllegalArgumentException(
          "features() called oneOf("
              + value
              + ", "
              + count
              + "); the count must be positive, and the value from 0 to count - 1, or -1 for none");
    }
    add(ONE_OF, count, value);
  }

  public void number(float value) {
    int bits = Float.floatToIntBits(value);
    if ((bits & Integer.MAX_VALUE) > INFINITY) {
      throw new IllegalArgumentException("features() called number(NaN)");
    }
    add(NUMBER, 0, bits);
  }

  private void add(int kind, int argument, int value) {
    hash = extend(hash, kind, argument);
    if (describes) {
      write(kind);
      write(argument);
    } else {
      write(value);
    }
  }

  @SuppressWarnings("NullAway") // There is no room before begin().
  private void write(int word) {
    if (next < end) {
      words[next] = word;
    }
    next++;
  }
}
