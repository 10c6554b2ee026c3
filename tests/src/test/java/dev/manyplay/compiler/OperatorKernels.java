package dev.manyplay.compiler;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.kernel.Kernel;
import java.util.Objects;

/** Every arithmetic opcode and JDK method that devices run, one for each case. */
@SuppressWarnings({
  "LongFloatConversion",
  "LongDoubleConversion",
  "NarrowCalculation",
  "IdentityBinaryExpression"
}) // The exact meaning is under test.
final class OperatorKernels {
  static final int INT_CASES = 55;
  static final int LONG_CASES = 53;
  static final int FLOAT_CASES = 29;
  static final int ROUNDING_CASES = 15;

  /** This case of {@link #doubles} casts to float, and the next one back again. */
  static final int DOUBLE_TO_FLOAT = 29;

  static final int DOUBLE_CASES = 35;

  private OperatorKernels() {}

  @Kernel
  static void ints(int lane, long[] in, long[] out) {
    int a = (int) in[4 * lane + 1];
    int b = (int) in[4 * lane + 2];
    int c = (int) in[4 * lane + 3];
    out[lane] =
        switch ((int) in[4 * lane]) {
          case 0 -> a + b;
          case 1 -> a - b;
          case 2 -> a * b;
          case 3 -> a / b;
          case 4 -> a % b;
          case 5 -> -a;
          case 6 -> ~a;
          case 7 -> a & b;
          case 8 -> a | b;
          case 9 -> a ^ b;
          case 10 -> a << b;
          case 11 -> a >> b;
          case 12 -> a >>> b;
          case 13 -> a / 7 + a % -5 + a / -1 + a / 8 + a % 8;
          case 14 -> (a >>> 3) ^ (b >> 5) ^ (c << 31);
          case 15 -> flags(a == b, a != b, a < b, a <= b, a > b, a >= b);
          case 16 -> flags(a == 0, a != 0, a < 0, a <= 0, a > 0, a >= 0);
          case 17 -> (byte) a;
          case 18 -> (short) a;
          case 19 -> (char) a;
          case 20 -> Math.min(a, b);
          case 21 -> Math.max(a, b);
          case 22 -> Math.floorDiv(a, b);
          case 23 -> Math.floorMod(a, b);
          case 24 -> Math.addExact(a, b);
          case 25 -> Math.subtractExact(a, b);
          case 26 -> Math.multiplyExact(a, b);
          case 27 -> Math.abs(a);
          case 28 -> Math.absExact(a);
          case 29 -> Math.negateExact(a);
          case 30 -> Math.incrementExact(a);
          case 31 -> Math.decrementExact(a);
          case 32 -> Integer.bitCount(a);
          case 33 -> Integer.numberOfLeadingZeros(a);
          case 34 -> Integer.numberOfTrailingZeros(a);
          case 35 -> Integer.highestOneBit(a);
          case 36 -> Integer.lowestOneBit(a);
          case 37 -> Integer.reverse(a);
          case 38 -> Integer.reverseBytes(a);
          case 39 -> Integer.signum(a);
          case 40 -> Integer.hashCode(a);
          case 41 -> Integer.compare(a, b);
          case 42 -> Integer.compareUnsigned(a, b);
          case 43 -> Integer.divideUnsigned(a, b);
          case 44 -> Integer.remainderUnsigned(a, b);
          case 45 -> Integer.sum(a, b);
          case 46 -> Integer.rotateLeft(a, b);
          case 47 -> Integer.rotateRight(a, b);
          case 48 ->
              flags(
                  Integer.compareUnsigned(a, b) == 0,
                  Integer.compareUnsigned(a, b) != 0,
                  Integer.compareUnsigned(a, b) < 0,
                  Integer.compareUnsigned(a, b) <= 0,
                  Integer.compareUnsigned(a, b) > 0,
                  Integer.compareUnsigned(a, b) >= 0);
          case 49 -> bits((float) a);
          case 50 -> Math.multiplyFull(a, b);
          case 51 -> Integer.toUnsignedLong(a);
          case 52 -> Byte.toUnsignedInt((byte) a) + Short.toUnsignedInt((short) b);
          case 53 -> Objects.checkIndex(a, b);
          default -> Boolean.compare(a < 0, b < 0);
        };
  }

  @Kernel
  static void longs(int lane, long[] in, long[] out) {
    long a = in[4 * lane + 1];
    long b = in[4 * lane + 2];
    long c = in[4 * lane + 3];
    out[lane] =
        switch ((int) in[4 * lane]) {
          case 0 -> a + b;
          case 1 -> a - b;
          case 2 -> a * b;
          case 3 -> a / b;
          case 4 -> a % b;
          case 5 -> -a;
          case 6 -> ~a;
          case 7 -> a & b;
          case 8 -> a | b;
          case 9 -> a ^ b;
          case 10 -> a << b;
          case 11 -> a >> b;
          case 12 -> a >>> b;
          case 13 -> a / 7 + a % -5 + a / -1 + a / 8 + a % 8;
          case 14 -> (a >>> 3) ^ (b >> 5) ^ (c << 31);
          case 15 -> flags(a == b, a != b, a < b, a <= b, a > b, a >= b);
          case 16 -> flags(a == 0, a != 0, a < 0, a <= 0, a > 0, a >= 0);
          case 17 -> (byte) a;
          case 18 -> (short) a;
          case 19 -> (char) a;
          case 20 -> Math.min(a, b);
          case 21 -> Math.max(a, b);
          case 22 -> Math.floorDiv(a, b);
          case 23 -> Math.floorMod(a, b);
          case 24 -> Math.addExact(a, b);
          case 25 -> Math.subtractExact(a, b);
          case 26 -> Math.multiplyExact(a, b);
          case 27 -> Math.abs(a);
          case 28 -> Math.absExact(a);
          case 29 -> Math.negateExact(a);
          case 30 -> Math.incrementExact(a);
          case 31 -> Math.decrementExact(a);
          case 32 -> Long.bitCount(a);
          case 33 -> Long.numberOfLeadingZeros(a);
          case 34 -> Long.numberOfTrailingZeros(a);
          case 35 -> Long.highestOneBit(a);
          case 36 -> Long.lowestOneBit(a);
          case 37 -> Long.reverse(a);
          case 38 -> Long.reverseBytes(a);
          case 39 -> Long.signum(a);
          case 40 -> Long.hashCode(a);
          case 41 -> Long.compare(a, b);
          case 42 -> Long.compareUnsigned(a, b);
          case 43 -> Long.divideUnsigned(a, b);
          case 44 -> Long.remainderUnsigned(a, b);
          case 45 -> Long.sum(a, b);
          case 46 -> Long.rotateLeft(a, (int) b);
          case 47 -> Long.rotateRight(a, (int) b);
          case 48 ->
              flags(
                  Long.compareUnsigned(a, b) == 0,
                  Long.compareUnsigned(a, b) != 0,
                  Long.compareUnsigned(a, b) < 0,
                  Long.compareUnsigned(a, b) <= 0,
                  Long.compareUnsigned(a, b) > 0,
                  Long.compareUnsigned(a, b) >= 0);
          case 49 -> bits((float) a);
          case 50 -> (int) a;
          case 51 -> Math.toIntExact(a);
          default -> Math.multiplyHigh(a, b);
        };
  }

  @Kernel
  static void floats(int lane, long[] in, long[] out) {
    float a = Float.intBitsToFloat((int) in[4 * lane + 1]);
    float b = Float.intBitsToFloat((int) in[4 * lane + 2]);
    float c = Float.intBitsToFloat((int) in[4 * lane + 3]);
    out[lane] =
        switch ((int) in[4 * lane]) {
          case 0 -> bits(a + b);
          case 1 -> bits(a - b);
          case 2 -> bits(a * b);
          case 3 -> bits(a / b);
          case 4 -> bits(a % b);
          case 5 -> bits(-a);
          case 6 -> bits(a * b + c);
          case 7 -> bits(a / 3);
          case 8 -> bits(Math.fma(a, b, c));
          case 9 -> bits(Math.min(a, b));
          case 10 -> bits(Math.max(a, b));
          case 11 -> bits(StrictMath.copySign(a, b));
          case 12 -> bits(Math.abs(a));
          case 13 -> bits(Math.signum(a));
          case 14 -> bits(Math.nextUp(a));
          case 15 -> bits(Math.nextDown(a));
          case 16 -> bits((float) Math.sqrt(a));
          case 17 -> bits((float) Math.floor(a));
          case 18 -> bits((float) Math.ceil(a));
          case 19 -> bits((float) Math.rint(a));
          case 20 -> flags(a == b, a != b, a < b, a <= b, a > b, a >= b);
          case 21 -> flags(!(a == b), !(a != b), !(a < b), !(a <= b), !(a > b), !(a >= b));
          case 22 -> (int) a;
          case 23 -> (long) a;
          case 24 -> (int) Math.floor(a);
          case 25 -> Math.round(a);
          case 26 -> Math.getExponent(a);
          case 27 -> Float.compare(a, b);
          default ->
              flags(Float.isNaN(a), Float.isInfinite(a), Float.isFinite(a), a == 0, a > 0, a < 0);
        };
  }

  @Kernel
  static void doubles(int lane, long[] in, long[] out) {
    double a = Double.longBitsToDouble(in[4 * lane + 1]);
    double b = Double.longBitsToDouble(in[4 * lane + 2]);
    double c = Double.longBitsToDouble(in[4 * lane + 3]);
    out[lane] =
        switch ((int) in[4 * lane]) {
          case 0 -> bits(a + b);
          case 1 -> bits(a - b);
          case 2 -> bits(a * b);
          case 3 -> bits(a / b);
          case 4 -> bits(a % b);
          case 5 -> bits(-a);
          case 6 -> bits(a * b + c);
          case 7 -> bits(a / 3);
          case 8 -> bits(Math.fma(a, b, c));
          case 9 -> bits(Math.min(a, b));
          case 10 -> bits(Math.max(a, b));
          case 11 -> bits(StrictMath.copySign(a, b));
          case 12 -> bits(Math.abs(a));
          case 13 -> bits(Math.signum(a));
          case 14 -> bits(Math.nextUp(a));
          case 15 -> bits(Math.nextDown(a));
          case 16 -> bits(Math.sqrt(a));
          case 17 -> bits(Math.floor(a));
          case 18 -> bits(Math.ceil(a));
          case 19 -> bits(Math.rint(a));
          case 20 -> flags(a == b, a != b, a < b, a <= b, a > b, a >= b);
          case 21 -> flags(!(a == b), !(a != b), !(a < b), !(a <= b), !(a > b), !(a >= b));
          case 22 -> (int) a;
          case 23 -> (long) a;
          case 24 -> (int) Math.floor(a);
          case 25 -> Math.round(a);
          case 26 -> Math.getExponent(a);
          case 27 -> Double.compare(a, b);
          case 28 ->
              flags(
                  Double.isNaN(a), Double.isInfinite(a), Double.isFinite(a), a == 0, a > 0, a < 0);
          case 29 -> bits((float) a);
          case 30 -> bits((double) (float) a);
          case 31 -> bits((double) Double.doubleToLongBits(a));
          case 32 -> bits((double) (int) a);
          case 33 -> bits(Math.toRadians(a));
          default -> (int) Math.sqrt((float) a);
        };
  }

  @Kernel
  static void quotientAndRoot(int lane, long[] in, long[] out) {
    float a = Float.intBitsToFloat((int) in[4 * lane + 1]);
    float b = Float.intBitsToFloat((int) in[4 * lane + 2]);
    out[lane] = (bits(a / b) << 32) ^ bits((float) Math.sqrt(a));
  }

  /** The operations that round, for far more values than {@link #floats} could take in the time. */
  @Kernel
  static void rounding(int lane, long[] in, long[] out) {
    float a = Float.intBitsToFloat((int) in[4 * lane + 1]);
    float b = Float.intBitsToFloat((int) in[4 * lane + 2]);
    float c = Float.intBitsToFloat((int) in[4 * lane + 3]);
    out[lane] =
        switch ((int) in[4 * lane]) {
          case 0 -> (bits(a + b) << 32) ^ bits(a - b);
          case 1 -> (bits(a * b) << 32) ^ bits(a % b);
          case 2 -> (bits(a / b) << 32) ^ bits((float) Math.sqrt(a));
          case 3 -> (bits(Math.fma(a, b, c)) << 32) ^ bits(Math.fma(a, b, -(a * b)));
          // A compiler that simplifies these as it would real numbers gets them wrong.
          case 4 -> (bits(a * 0) << 32) ^ bits(a + 0);
          case 5 -> (bits(0 - a) << 32) ^ bits(a - a);
          case 6 -> (bits(a * 3 * 7) << 32) ^ bits(a + 3 + 7);
          case 7 -> (bits(a * b + a * c) << 32) ^ bits(a + b - b);
          case 8 -> (bits(0 / a) << 32) ^ bits(1 / (float) Math.sqrt(a));
          case 9 ->
              (bits(a < 1 ? a : 1) << 32) ^ flags(a == b, a != b, a < b, a <= b, a > 0, a < 0);
          case 10 -> flags(a >= 0, a <= 0, a >= 1, a <= 1, a > -1, a < -1);
          case 11 ->
              flags(a > 1, a < 1, a >= -1, a <= -1, a > -Float.MIN_VALUE, a < Float.MIN_VALUE);
          // Most of the arithmetic below has no guards.
          case 12 -> (bits(ExactMath.exp(a - b)) << 32) ^ bits(ExactMath.exp((int) c % 110 + a));
          case 13 -> (bits(ExactMath.log(a * b)) << 32) ^ bits(ExactMath.tanh(a + b));
          default -> unguarded(1 + (bits(a) & 0xFFFF) * 0x1.234p-9f, b);
        };
  }

  /** A compiler that fuses or reorders gets these wrong, with no guard in its way. */
  private static long unguarded(float large, float any) {
    float small = any > -9 && any < 9 ? any : 2;
    return (bits(large * 3 * 7 + (large + 3 + 7 - large)) << 32)
        ^ bits(large * large + large * 5 + (large + small * small * 0x1p20f));
  }

  private static long bits(float value) {
    return Float.floatToIntBits(value);
  }

  private static long bits(double value) {
    return Double.doubleToLongBits(value);
  }

  private static int flags(boolean a, boolean b, boolean c, boolean d, boolean e, boolean f) {
    return (a ? 1 : 0) | (b ? 2 : 0) | (c ? 4 : 0) | (d ? 8 : 0) | (e ? 16 : 0) | (f ? 32 : 0);
  }
}
