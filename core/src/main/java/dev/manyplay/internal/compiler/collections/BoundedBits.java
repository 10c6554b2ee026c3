package dev.manyplay.internal.compiler.collections;

import dev.manyplay.Shared;
import dev.manyplay.internal.kernel.Terminates;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Stands for a {@link BitSet}. */
@Terminates
@SuppressWarnings({"serial", "EqualsHashCode"})
public final class BoundedBits extends BitSet implements Substitute {
  private final int[] words;
  @Shared private final int bound;
  @Shared private final String place;

  public BoundedBits(int bound, String place) {
    super(0);
    words = new int[(bound + 31) >> 5];
    this.bound = bound;
    this.place = place;
  }

  public BoundedBits(int expected, int bound, String place) {
    this(bound, place);
    checkIndex(expected);
  }

  /** Stands for {@code clone()}. */
  public static Object copy(BitSet original, int bound, String place) {
    BoundedBits copy = new BoundedBits(bound, place);
    copy.or(original);
    return copy;
  }

  @Override
  public int word(int index) {
    return index < words.length ? words[index] : 0;
  }

  @Override
  public void setWord(int index, int word) {
    words[index] = word;
  }

  private static void checkIndex(int index) {
    if (index < 0) {
      throw new IndexOutOfBoundsException();
    }
  }

  private void makeRoom(int index) {
    checkIndex(index);
    Capacity.require(place, Math.min(index, Integer.MAX_VALUE - 1) + 1, bound);
  }

  /** Returns the bits of one word that lie in a range. */
  private static int mask(int word, int from, int to) {
    int low = Math.max(from - 32 * word, 0);
    int high = Math.min(to - 32 * word, 32);
    return low < high ? -1 << low & -1 >>> -high : 0;
  }

  private static void checkRange(int from, int to) {
    if (from < 0 || to < from) {
      throw new IndexOutOfBoundsException();
    }
  }

  @Override
  public boolean get(int index) {
    checkIndex(index);
    return (word(index >> 5) >> index & 1) != 0;
  }

  @Override
  public void set(int index) {
    makeRoom(index);
    words[index >> 5] |= 1 << index;
  }

  @Override
  public void set(int index, boolean value) {
    if (value) {
      set(index);
    } else {
      clear(index);
    }
  }

  @Override
  public void set(int from, int to) {
    clear(from, to);
    flip(from, to);
  }

  @Override
  public void flip(int index) {
    makeRoom(index);
    words[index >> 5] ^= 1 << index;
  }

  @Override
  public void flip(int from, int to) {
    checkRange(from, to);
    Capacity.require(place, from < to ? to : 0, bound);
    for (int i = 0; i < words.length; i++) {
      words[i] ^= mask(i, from, to);
    }
  }

  @Override
  public void clear(int index) {
    checkIndex(index);
    if (index < bound) {
      words[index >> 5] &= ~(1 << index);
    }
  }

  @Override
  public void clear(int from, int to) {
    checkRange(from, to);
    for (int i = 0; i < words.length; i++) {
      words[i] &= ~mask(i, from, to);
    }
  }

  @Override
  public void clear() {
    for (int i = 0; i < words.length; i++) {
      words[i] = 0;
    }
  }

  @Override
  public int cardinality() {
    int count = 0;
    for (int i = 0; i < words.length; i++) {
      count += Integer.bitCount(words[i]);
    }
    return count;
  }

  @Override
  public boolean isEmpty() {
    return cardinality() == 0;
  }

  @Override
  public int length() {
    return previous(bound, 0) + 1;
  }

  @Override
  public int nextSetBit(int from) {
    int found = next(from, 0);
    return found < bound ? found : -1;
  }

  @Override
  public int nextClearBit(int from) {
    return next(from, -1);
  }

  /** Finds a bit that differs from the background, or else the first one past the words. */
  private int next(int from, int background) {
    checkIndex(from);
    int wanted = -1 << from;
    for (int i = from >> 5; i < words.length; i++) {
      int bits = (words[i] ^ background) & wanted;
      if (bits != 0) {
        return 32 * i + Integer.numberOfTrailingZeros(bits);
      }
      wanted = -1;
    }
    return Math.max(from, 32 * words.length);
  }

  @Override
  public int previousSetBit(int from) {
    return previous(Math.min(from, bound), 0);
  }

  @Override
  public int previousClearBit(int from) {
    return previous(from, -1);
  }

  private int previous(int from, int background) {
    checkIndex(Math.min(from, 0) + 1);
    int wanted = -1 >>> ~from;
    for (int i = from >> 5; i >= 0; i--) {
      int bits = (word(i) ^ background) & wanted;
      if (bits != 0) {
        return 32 * i + 31 - Integer.numberOfLeadingZeros(bits);
      }
      wanted = -1;
    }
    return -1;
  }

  @Override
  public void and(BitSet other) {
    for (int i = 0; i < words.length; i++) {
      words[i] &= ((BoundedBits) other).word(i);
    }
  }

  @Override
  public void andNot(BitSet other) {
    for (int i = 0; i < words.length; i++) {
      words[i] &= ~((BoundedBits) other).word(i);
    }
  }

  @Override
  public void or(BitSet other) {
    Capacity.require(place, other.length(), bound);
    for (int i = 0; i < words.length; i++) {
      words[i] |= ((BoundedBits) other).word(i);
    }
  }

  @Override
  public void xor(BitSet other) {
    Capacity.require(place, other.length(), bound);
    for (int i = 0; i < words.length; i++) {
      words[i] ^= ((BoundedBits) other).word(i);
    }
  }

  @Override
  public boolean intersects(BitSet other) {
    int common = 0;
    for (int i = 0; i < words.length; i++) {
      common |= words[i] & ((BoundedBits) other).word(i);
    }
    return common != 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof BitSet bits) || bits.length() != length()) {
      return false;
    }
    int different = 0;
    for (int i = 0; i < words.length; i++) {
      different |= words[i] ^ ((BoundedBits) bits).word(i);
    }
    return different == 0;
  }
}
