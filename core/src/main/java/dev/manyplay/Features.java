package dev.manyplay;

import dev.manyplay.internal.playout.FeatureWriter;

/**
 * Collects a network's inputs. Every position must make the same calls in the same order, with the
 * same masks and counts, for at most 8,192 inputs. Valid only during the call that receives it.
 */
public final class Features {
  private final FeatureWriter writer;

  /** Not for users: only the library can make its argument. */
  public Features(FeatureWriter writer) {
    this.writer = writer;
  }

  /** Adds one input, which is 1 or 0. */
  public void flag(boolean value) {
    writer.flag(value);
  }

  /** Adds an input for each set bit of the mask, lowest first: that bit of {@code bits}. */
  public void bits(long bits, long mask) {
    writer.bits(bits, mask);
  }

  /**
   * Adds {@code count} inputs, of which one is 1 and the rest are 0.
   *
   * @param value from 0 to {@code count - 1}, or -1 for none
   */
  public void oneOf(int value, int count) {
    writer.oneOf(value, count);
  }

  /** Adds one input, which is not NaN. It is rounded to 1/32, and cut off just inside -4 and 4. */
  public void number(float value) {
    writer.number(value);
  }
}
