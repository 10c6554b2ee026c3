package dev.manyplay.games;

import dev.manyplay.Playout;

/** Sets of up to 64 things, held as the bits of a long. */
final class Bits {
  private Bits() {}

  /** Returns the index of the set bit that has {@code n} set bits below it. */
  static int nth(long bits, int n) {
    int lower = Integer.bitCount((int) bits);
    int index = n < lower ? 0 : 32;
    int rest = n < lower ? n : n - lower;
    int half = (int) (bits >>> index);
    for (int width = 16; width > 0; width >>= 1) {
      int skipped = Integer.bitCount(half & ((1 << width) - 1));
      int shift = rest < skipped ? 0 : width;
      rest = rest < skipped ? rest : rest - skipped;
      half >>>= shift;
      index += shift;
    }
    return index;
  }

  /** Returns the index of a set bit, each as likely as the next. */
  static int pick(long bits, Playout playout) {
    return nth(bits, playout.nextInt(Long.bitCount(bits)));
  }

  static boolean has(long bits, int index) {
    return (bits >>> index & 1) != 0;
  }
}
