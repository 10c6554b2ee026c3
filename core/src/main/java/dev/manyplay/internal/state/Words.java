package dev.manyplay.internal.state;

/** Keeps a {@code long} in two words of an {@code int[]}, low word first. */
public final class Words {
  private Words() {}

  public static long getLong(int[] words, int at) {
    return (words[at] & 0xFFFF_FFFFL) | ((long) words[at + 1] << 32);
  }

  public static void putLong(int[] words, int at, long value) {
    words[at] = (int) value;
    words[at + 1] = (int) (value >>> 32);
  }
}
