package dev.manyplay;

/**
 * Float functions that give the same bits on every device, JVM and release, which {@link Math}'s do
 * not. They are built from correctly rounded operations and need no doubles. Zeros, infinities and
 * NaN behave as in {@link Math}. Any thread may call them.
 */
public final class ExactMath {
  private static final int SIGNIFICAND = 0x7F_FFFF;
  private static final int ONE = 0x3F80_0000;
  private static final int INFINITY = 0x7F80_0000;
  private static final int SQRT_HALF = 0x3F35_04F3;

  // ln 2 in two parts; the first is short, so that its multiples are exact.
  private static final float LN2_HIGH = 0x1.62e4p-1f;
  private static final float LN2_LOW = 0x1.7f7d1cp-20f;
  private static final float LOG2_E = 0x1.715476p0f;

  // Fixed point with 62 fraction bits.
  private static final long FIXED_ONE = 1L << 62;
  private static final long FIXED_LN2 = 0x2C5C_85FD_F473_DE6BL;
  private static final long FIXED_LOG2_E = 0x5C55_1D94_AE0B_F85EL;
  private static final long FIXED_HALF_PI = 0x6487_ED51_10B4_611AL;

  /** The bits of 1 / (2 pi), from 64 places before the point. */
  private static final long[] TURNS_PER_RADIAN = {
    0,
    0x28BE_60DB_9391_054AL,
    0x7F09_D5F4_7D4D_3770L,
    0x36D8_A566_4F10_E410L,
    0x7F94_58EA_F7AE_F158L
  };

  private ExactMath() {}

  /** Returns the natural logarithm, within 1 ulp. */
  public static float log(float x) {
    if (!(x > 0 && x < Float.POSITIVE_INFINITY)) {
      return x == 0 ? Float.NEGATIVE_INFINITY : x > 0 ? x : Float.NaN;
    }
    int bits = normalBits(x);
    int exponent = (bits - SQRT_HALF) >> 23;
    float f = Float.intBitsToFloat(bits - (exponent << 23)) - 1;
    // ln(1 + f) = 2 atanh(s), arranged so that the exact f comes first and the rest corrects it.
    float s = f / (2 + f);
    float z = s * s;
    float series = z * (2f / 3 + z * (2f / 5 + z * (2f / 7 + z * (2f / 9))));
    float halfSquare = 0.5f * f * f;
    float k = (float) exponent;
    return k * LN2_HIGH + (f - (halfSquare - (s * (halfSquare + series) + k * LN2_LOW)));
  }

  /** Returns e to the power {@code x}, within 1 ulp. */
  public static float exp(float x) {
    if (!(x > -104 && x < 89)) {
      return x < 0 ? 0 : x > 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    }
    int exponent = (int) (x * LOG2_E + 256.5f) - 256;
    float high = x - (float) exponent * LN2_HIGH;
    float low = (float) exponent * LN2_LOW;
    float r = high - low;
    float tail = 1f / 120 + r * (1f / 720 + r * (1f / 5040));
    float series = r * r * (0.5f + r * (1f / 6 + r * (1f / 24 + r * tail)));
    return scale(1 + (high + (series - low)), exponent);
  }

  /** Returns the hyperbolic tangent, within 2 ulp. */
  public static float tanh(float x) {
    float size = Math.abs(x);
    if (size < 0x1p-12f) {
      return x;
    }
    if (size < 0.625f) {
      // Five levels of Lambert's continued fraction.
      float z = x * x;
      return x - x * z * (315 + 14 * z) / (945 + z * (420 + 15 * z));
    }
    float result = 1 - 2 / (exp(2 * size) + 1);
    return x < 0 ? -result : result;
  }

  /**
   * Returns {@code x} to the power {@code y}, within 1 ulp, and exactly where a float holds the
   * result. It costs several times as much as {@code exp(y * log(x))}, which is less accurate.
   */
  public static float pow(float x, float y) {
    if (y == 0) {
      return 1;
    }
    float base = Math.abs(x);
    float times = Math.abs(y);
    boolean whole = times >= 0x1p24f || (float) (int) y == y;
    if (Float.isNaN(x)
        || Float.isNaN(y)
        || (base == 1 && times == Float.POSITIVE_INFINITY)
        || (x < 0 && base < Float.POSITIVE_INFINITY && !whole)) {
      return Float.NaN;
    }
    float result;
    if (base == 1) {
      result = 1;
    } else if (base == 0 || base == Float.POSITIVE_INFINITY || times >= 0x1p32f) {
      result = (base > 1) == (y > 0) ? Float.POSITIVE_INFINITY : 0;
    } else {
      result = finitePow(base, y);
    }
    boolean odd = whole && times < 0x1p24f && ((int) y & 1) != 0;
    return odd && Float.floatToIntBits(x) < 0 ? -result : result;
  }

  /** Returns the sine of an angle in radians, within 1 ulp however large the angle. */
  public static float sin(float x) {
    float size = Math.abs(x);
    if (!(size >= 0x1p-12f && size < Float.POSITIVE_INFINITY)) {
      return size < 1 ? x : Float.NaN;
    }
    long turns = turns(size);
    return sineOfTurns(x < 0 ? -turns : turns);
  }

  /** Returns the cosine of an angle in radians, within 1 ulp however large the angle. */
  public static float cos(float x) {
    float size = Math.abs(x);
    if (!(size >= 0x1p-12f && size < Float.POSITIVE_INFINITY)) {
      return size < 1 ? 1 : Float.NaN;
    }
    return sineOfTurns(turns(size) + (1L << 62));
  }

  /** Returns the angle of the point (x, y), from -pi to pi, within 1 ulp. */
  public static float atan2(float y, float x) {
    if (Float.isNaN(x) || Float.isNaN(y)) {
      return Float.NaN;
    }
    int across = Float.floatToIntBits(x) & Integer.MAX_VALUE;
    int up = Float.floatToIntBits(y) & Integer.MAX_VALUE;
    // With 61 fraction bits, to hold pi.
    long angle = arctangent(Math.min(across, up), Math.max(across, up)) >> 1;
    angle = up > across ? (FIXED_HALF_PI >> 1) - angle : angle;
    angle = Float.floatToIntBits(x) < 0 ? FIXED_HALF_PI - angle : angle;
    // A small angle has few bits in fixed point, and is as good as its tangent.
    float result = angle < 1L << 48 && up != 0 ? Math.abs(y) / x : (float) angle * 0x1p-61f;
    return Float.floatToIntBits(y) < 0 ? -result : result;
  }

  /**
   * Returns the length of the vector (x, y), within 1 ulp, and exactly where a float holds it.
   * Nothing overflows or underflows on the way.
   */
  public static float hypot(float x, float y) {
    int one = Float.floatToIntBits(x) & Integer.MAX_VALUE;
    int other = Float.floatToIntBits(y) & Integer.MAX_VALUE;
    if (one == INFINITY || other == INFINITY) {
      return Float.POSITIVE_INFINITY;
    }
    float longer = Float.intBitsToFloat(Math.max(one, other));
    if (Float.isNaN(longer) || one == 0 || other == 0) {
      return longer;
    }
    int large = normalBits(longer);
    int small = normalBits(Float.intBitsToFloat(Math.min(one, other)));
    long a = significand(large) << 7;
    long b = (significand(small) << 7) >> Math.min((large >> 23) - (small >> 23), 63);
    long square = a * a + b * b;
    long guess = (long) (float) Math.sqrt((float) square);
    long root = (guess + square / guess) >> 1;
    return scale((float) root * 0x1p-30f, (large - ONE) >> 23);
  }

  /** Returns an angle in 2^-64 turns, so that whole turns overflow and vanish exactly. */
  private static long turns(float radians) {
    int bits = Float.floatToIntBits(radians);
    int place = (bits >> 23) - 150 + Long.SIZE;
    long low = turnBits(place + 32) & 0xFFFF_FFFFL;
    return significand(bits) * turnBits(place) + ((significand(bits) * low) >>> 32);
  }

  private static long turnBits(int place) {
    int word = place >> 6;
    return (TURNS_PER_RADIAN[word] << place) | (TURNS_PER_RADIAN[word + 1] >>> 1 >>> ~place);
  }

  private static float sineOfTurns(long turns) {
    int quarter = (int) ((turns + (1L << 61)) >>> 62);
    long r = Math.multiplyHigh(turns << 2, FIXED_HALF_PI);
    long z = times(r, r);
    boolean cosine = (quarter & 1) != 0;
    long sum = cosine ? FIXED_ONE / 3_628_800 : FIXED_ONE / 39_916_800;
    sum = (cosine ? FIXED_ONE / 40_320 : FIXED_ONE / 362_880) - times(sum, z);
    sum = (cosine ? FIXED_ONE / 720 : FIXED_ONE / 5040) - times(sum, z);
    sum = (cosine ? FIXED_ONE / 24 : FIXED_ONE / 120) - times(sum, z);
    sum = (cosine ? FIXED_ONE / 2 : FIXED_ONE / 6) - times(sum, z);
    sum = FIXED_ONE - times(sum, z);
    float result = (float) (cosine ? sum : times(sum, r)) * 0x1p-62f;
    return quarter < 2 ? result : -result;
  }

  /** Returns in fixed point the angle whose tangent is the ratio of two floats, given as bits. */
  private static long arctangent(int smaller, int larger) {
    if (smaller == 0 || larger == INFINITY) {
      return smaller == INFINITY ? FIXED_HALF_PI >> 1 : 0;
    }
    int above = normalBits(Float.intBitsToFloat(smaller));
    int below = normalBits(Float.intBitsToFloat(larger));
    int shift = Math.min((below >> 23) - (above >> 23), 63);
    long a = significand(above);
    long t = (((a << 38) / significand(below)) << 24) >> shift;
    long start = 0;
    if (t > FIXED_ONE / 12 * 5) {
      // Measured from the diagonal, the tangent is small enough for the series.
      long b = significand(below) << shift;
      t = (((a - b) << 36) / (a + b)) << 26;
      start = FIXED_HALF_PI >> 1;
    }
    long z = times(t, t);
    long series = 0;
    for (int n = 21; n > 0; n -= 2) {
      series = FIXED_ONE / n - times(series, z);
    }
    return start + times(series, t);
  }

  private static long significand(int normalBits) {
    return (normalBits & SIGNIFICAND) | (1 << 23);
  }

  /** Works in fixed point, because the power multiplies the logarithm's rounding error. */
  private static float finitePow(float base, float y) {
    int bits = normalBits(base);
    int exponent = (bits - SQRT_HALF) >> 23;
    long fraction = log2NearOne(Float.intBitsToFloat(bits - (exponent << 23)));
    int point = exponent == 0 ? 62 : 54;
    long log2 = ((long) exponent << point) + (fraction >> (62 - point));

    int powerBits = normalBits(Math.abs(y));
    long significand = (long) ((powerBits & SIGNIFICAND) | (1 << 23)) << 39;
    long product = Math.multiplyHigh(log2, y < 0 ? -significand : significand);
    int productPoint = point - 2 - ((powerBits - ONE) >> 23);
    if (productPoint > 62) {
      product >>= Math.min(productPoint - 62, 63);
      productPoint = 62;
    }
    long whole = product >> productPoint;
    if (whole < -152 || whole > 128) {
      return whole < 0 ? 0 : Float.POSITIVE_INFINITY;
    }
    long r = times((product << (62 - productPoint)) & (FIXED_ONE - 1), FIXED_LN2);
    long sum = FIXED_ONE;
    for (int n = 11; n > 0; n--) {
      sum = FIXED_ONE + times(sum, r) / n;
    }
    return scale((float) sum * 0x1p-62f, (int) whole);
  }

  private static long log2NearOne(float x) {
    long scaled = (long) (x * 0x1p24f);
    long above = (scaled - (1 << 24)) << 31;
    long below = scaled + (1 << 24);
    long s = ((above / below) << 31) + ((above % below) << 31) / below;
    long z = times(s, s);
    long series = 0;
    for (int n = 15; n > 0; n -= 2) {
      series = FIXED_ONE / n + times(series, z);
    }
    return times(times(2 * s, series), FIXED_LOG2_E);
  }

  private static long times(long a, long b) {
    return Math.multiplyHigh(a, b) << 2;
  }

  /** The bits of a positive float, with a subnormal's exponent field running on below zero. */
  private static int normalBits(float x) {
    int bits = Float.floatToIntBits(x);
    int shift = Math.max(Integer.numberOfLeadingZeros(bits) - 8, 0);
    return (bits << shift) - (shift << 23);
  }

  /** Multiplies by a power of two in two steps, since the power itself may not be a float. */
  private static float scale(float x, int exponent) {
    int half = exponent >> 1;
    return x
        * Float.intBitsToFloat(ONE + (half << 23))
        * Float.intBitsToFloat(ONE + ((exponent - half) << 23));
  }
}
