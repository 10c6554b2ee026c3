package dev.manyplay.internal.compiler.optimize;

import static java.lang.Float.NEGATIVE_INFINITY;
import static java.lang.Float.POSITIVE_INFINITY;

import dev.manyplay.internal.ir.Op;

/**
 * The floats from {@code least} to {@code most}, which may be none, and perhaps NaN. The two zeros
 * count as one. Rounding is monotonic, so the bounds of a result are computed in floats.
 *
 * @param gap no value but zero has a smaller magnitude
 * @param grain each finite value is a multiple of two to this power
 */
record FloatRange(float least, float most, float gap, int grain, boolean zero, boolean nan) {
  private static final int FINEST = -149;
  private static final int FRACTION_BITS = 23;

  static final FloatRange ANY = unbounded(0, FINEST);

  /** Lets each bound tighten the others. */
  FloatRange {
    if (least > most) {
      least = POSITIVE_INFINITY;
      most = NEGATIVE_INFINITY;
    }
    // Adding zero turns -0 into 0, so that equal ranges are equal records.
    least += 0f;
    most += 0f;
    zero &= least <= 0 && most >= 0;
    gap = Math.max(gap, Math.max(least, -most));
    grain = Math.min(Math.max(grain, grainFrom(gap)), Float.MAX_EXPONENT);
    gap = Math.max(gap, Math.scalb(1f, grain));
  }

  static FloatRange of(float value) {
    if (Float.isNaN(value)) {
      return between(POSITIVE_INFINITY, NEGATIVE_INFINITY, 0, true);
    }
    return between(value, value, value == 0 ? POSITIVE_INFINITY : 0, false);
  }

  /** Returns the floats that these integers are cast to. */
  static FloatRange ofWhole(long least, long most) {
    return new FloatRange((float) least, (float) most, 0, 0, true, false);
  }

  /** Returns the floats that have these bits. */
  static FloatRange ofBits(Range bits) {
    if (!bits.isWithin(new Range(0, Float.floatToIntBits(POSITIVE_INFINITY)))) {
      return ANY;
    }
    float least = Float.intBitsToFloat((int) bits.least());
    return between(least, Float.intBitsToFloat((int) bits.most()), 0, false);
  }

  /** Returns the results of an operation on two floats; for one operand, pass it twice. */
  static FloatRange of(Op op, FloatRange a, FloatRange b) {
    return switch (op) {
      case MOVE -> a;
      case NEG -> a.negated();
      case ABS -> a.within(a.smallest(), a.largest(), a.nan);
      case ADD -> a.plus(b);
      case SUB -> a.plus(b.negated());
      case MUL -> a.times(b);
      case DIV -> a.over(b);
      case SQRT -> between(root(a.least), root(a.most), root(a.gap), a.nan || a.least < 0);
      default -> ANY;
    };
  }

  private static FloatRange between(float least, float most, float gap, boolean nan) {
    return new FloatRange(least, most, gap, FINEST, true, nan);
  }

  private static FloatRange unbounded(float gap, int grain) {
    return new FloatRange(NEGATIVE_INFINITY, POSITIVE_INFINITY, gap, grain, true, true);
  }

  private static float root(float bound) {
    return (float) Math.sqrt(Math.max(bound, 0));
  }

  /** Returns the grain of all floats of this magnitude or more. */
  private static int grainFrom(double magnitude) {
    return Math.max(Math.getExponent(magnitude) - FRACTION_BITS, FINEST);
  }

  private FloatRange within(float from, float to, boolean orNan) {
    return new FloatRange(from, to, gap, grain, zero, orNan);
  }

  private FloatRange negated() {
    return within(-most, -least, nan);
  }

  private FloatRange plus(FloatRange other) {
    // A term can cancel only against one that is at least half as large.
    int cancelled = grainFrom(Math.max(smallest(), other.smallest()) / 2.0);
    int sum = Math.max(Math.min(grain, other.grain), cancelled);
    return isBounded() && other.isBounded()
        ? new FloatRange(least + other.least, most + other.most, 0, sum, true, nan || other.nan)
        : unbounded(0, sum);
  }

  private FloatRange times(FloatRange other) {
    if (!isBounded() || !other.isBounded()) {
      return unbounded(gap * other.gap, grain + other.grain);
    }
    FloatRange corners =
        of(least * other.least)
            .union(of(least * other.most))
            .union(of(most * other.least))
            .union(of(most * other.most));
    return new FloatRange(
        corners.least,
        corners.most,
        gap * other.gap,
        grain + other.grain,
        zero || other.zero || gap * other.gap == 0,
        nan || other.nan);
  }

  private FloatRange over(FloatRange other) {
    if (!isBounded() || !other.isBounded() || other.least <= 0) {
      return ANY;
    }
    return between(
        Math.min(least / other.least, least / other.most),
        Math.max(most / other.least, most / other.most),
        gap / other.most,
        nan || other.nan);
  }

  /** Returns what a cast to int gives. */
  Range truncated() {
    Range ints = least > most ? Range.ZERO : new Range((int) least, (int) most);
    return nan ? ints.union(Range.ZERO) : ints;
  }

  /** Returns the part for which {@code this < other}, or {@code <=}, holds or fails. */
  FloatRange whereBelow(FloatRange other, boolean strictly, boolean holds) {
    if (holds) {
      float limit = strictly ? Math.nextDown(other.most) : other.most;
      return within(least, Math.min(most, limit), false);
    }
    float limit = strictly ? other.least : Math.nextUp(other.least);
    return other.nan ? this : within(Math.max(least, limit), most, nan);
  }

  /** The same for {@code this > other}, or {@code >=}. */
  FloatRange whereAbove(FloatRange other, boolean strictly, boolean holds) {
    return negated().whereBelow(other.negated(), strictly, holds).negated();
  }

  FloatRange union(FloatRange other) {
    return new FloatRange(
        Math.min(least, other.least),
        Math.max(most, other.most),
        Math.min(gap, other.gap),
        Math.min(grain, other.grain),
        zero || other.zero,
        nan || other.nan);
  }

  /** Returns a union that can grow only a few times, so that an analysis of a loop ends. */
  FloatRange widen(FloatRange other) {
    return new FloatRange(
        other.least < least ? NEGATIVE_INFINITY : least,
        other.most > most ? POSITIVE_INFINITY : most,
        other.gap < gap ? 0 : gap,
        other.grain < grain ? FINEST : grain,
        zero || other.zero,
        nan || other.nan);
  }

  /** Returns a bound from below on the magnitudes. */
  float smallest() {
    return zero ? 0 : gap;
  }

  float largest() {
    return Math.max(Math.abs(least), Math.abs(most));
  }

  private boolean isBounded() {
    return largest() < POSITIVE_INFINITY;
  }

  boolean isFinite() {
    return isBounded() && !nan;
  }

  boolean isEmpty() {
    return least > most && !nan;
  }

  boolean hasDenormals() {
    return gap < Float.MIN_NORMAL;
  }
}
