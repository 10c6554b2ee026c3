package dev.manyplay.internal.swarm.kernel;

import dev.manyplay.internal.kernel.Terminates;

/** Tells on which side of a line a point lies, exactly, for any finite floats. */
@Terminates
final class Orientation {
  private static final int TERMS = 6;
  private static final int SPENT = -1;

  /** A sum of this many bits outweighs all the products, of 48 bits each, that are left. */
  private static final int DECIDED_BITS = 52;

  private final long[] products = new long[TERMS];
  private final int[] exponents = new int[TERMS];

  /** Returns 1 if c lies left of the line from a to b, -1 if right, and 0 if on it. */
  int of(float ax, float ay, float bx, float by, float cx, float cy) {
    float left = (bx - ax) * (cy - ay);
    float right = (by - ay) * (cx - ax);
    float error = (Math.abs(left) + Math.abs(right)) * 0x1p-21f + 1e-25f;
    if (Math.abs(left - right) > error) {
      return left > right ? 1 : -1;
    }
    multiply(0, ax, by, 1);
    multiply(1, ay, bx, -1);
    multiply(2, bx, cy, 1);
    multiply(3, by, cx, -1);
    multiply(4, cx, ay, 1);
    multiply(5, cy, ax, -1);
    return signOfSum();
  }

  private void multiply(int term, float a, float b, int sign) {
    int bitsA = Float.floatToRawIntBits(a);
    int bitsB = Float.floatToRawIntBits(b);
    products[term] = sign * significand(bitsA) * significand(bitsB);
    exponents[term] = Math.max(1, (bitsA >> 23) & 255) + Math.max(1, (bitsB >> 23) & 255);
  }

  private static long significand(int bits) {
    int magnitude = (bits & 0x7FFFFF) | ((bits & 0x7F800000) == 0 ? 0 : 0x800000);
    return bits < 0 ? -magnitude : magnitude;
  }

  /** Adds from the largest exponent down, for as long as the sign can still change. */
  private int signOfSum() {
    long sum = 0;
    int exponent = 0;
    for (int added = 0; added < TERMS; added++) {
      int next = 0;
      for (int term = 1; term < TERMS; term++) {
        next = exponents[term] > exponents[next] ? term : next;
      }
      int shift = sum == 0 ? 0 : Math.min(DECIDED_BITS, exponent - exponents[next]);
      if ((sum < 0 ? -sum : sum) >= 1L << (DECIDED_BITS - shift)) {
        break;
      }
      sum = (sum << shift) + products[next];
      exponent = exponents[next];
      exponents[next] = SPENT;
    }
    return sum > 0 ? 1 : sum < 0 ? -1 : 0;
  }
}
