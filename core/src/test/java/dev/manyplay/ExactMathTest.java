package dev.manyplay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

class ExactMathTest {
  /** Set to 1 to try every float. */
  private static final int STRIDE = Integer.getInteger("manyplay.floatStride", 4099);

  private static final float[] EDGES = {
    0,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    0.5f,
    Math.nextDown(1f),
    1,
    Math.nextUp(1f),
    2,
    2.5f,
    3,
    0x1p24f - 1,
    0x1p24f,
    0x1p31f,
    0x1p32f,
    Float.MAX_VALUE,
    Float.POSITIVE_INFINITY,
    Float.NaN
  };

  private interface FloatFunction {
    float apply(float x);
  }

  @Test
  void logIsWithinOneUlp() {
    assertThat(worstError(ExactMath::log, StrictMath::log)).isLessThan(1);
  }

  @Test
  void expIsWithinOneUlp() {
    assertThat(worstError(ExactMath::exp, StrictMath::exp)).isLessThan(1);
  }

  @Test
  void tanhIsWithinTwoUlps() {
    assertThat(worstError(ExactMath::tanh, StrictMath::tanh)).isLessThan(2);
  }

  @Test
  void sinAndCosAreWithinOneUlp() {
    assertThat(worstError(ExactMath::sin, StrictMath::sin)).isLessThan(1);
    assertThat(worstError(ExactMath::cos, StrictMath::cos)).isLessThan(1);
    for (int quarters = 1; quarters < 50_000; quarters++) {
      float x = (float) (quarters * Math.PI / 2);
      assertThat(error(ExactMath.sin(x), StrictMath.sin(x))).isLessThan(1);
      assertThat(error(ExactMath.cos(x), StrictMath.cos(x))).isLessThan(1);
    }
  }

  @Test
  void atan2AndHypotAreWithinOneUlp() {
    SplittableRandom random = new SplittableRandom(2);
    double worst = 0;
    for (int i = 0; i < 400_000; i++) {
      int bits = random.nextInt();
      int near = (bits + (random.nextInt() >> random.nextInt(32))) ^ (i << 31);
      worst = Math.max(worst, planeError(Float.intBitsToFloat(bits), Float.intBitsToFloat(near)));
    }
    for (float x : EDGES) {
      for (float y : EDGES) {
        for (int signs = 0; signs < 4; signs++) {
          worst = Math.max(worst, planeError(signs % 2 == 0 ? x : -x, signs < 2 ? y : -y));
        }
      }
    }
    assertThat(worst).isLessThan(1);
  }

  private static double planeError(float x, float y) {
    return Math.max(
        error(ExactMath.atan2(y, x), StrictMath.atan2(y, x)),
        error(ExactMath.hypot(x, y), StrictMath.hypot(x, y)));
  }

  @Test
  void hypotIsExactOnWholeTriangles() {
    for (int m = 2; m < 2800; m += 7) {
      for (int n = 1; n < m; n += 5) {
        assertThat(ExactMath.hypot((float) (m * m - n * n), (float) (2 * m * n)))
            .isEqualTo((float) (m * m + n * n));
      }
    }
  }

  @Test
  void powIsWithinOneUlp() {
    SplittableRandom random = new SplittableRandom(1);
    double worst = 0;
    for (int i = 0; i < 400_000; i++) {
      int nearOne = Float.floatToIntBits(1) + (random.nextInt() >> random.nextInt(7, 32));
      float x = Float.intBitsToFloat(i % 2 == 0 ? random.nextInt() >>> 1 : nearOne);
      float y = (float) (random.nextDouble(-110, 95) / StrictMath.log(x));
      y = i % 3 == 0 ? Math.scalb(y, -random.nextInt(160)) : y;
      worst = Math.max(worst, error(ExactMath.pow(x, y), StrictMath.pow(x, y)));
    }
    assertThat(worst).isLessThan(1);
  }

  @Test
  void powFollowsMathOnEdgeValues() {
    for (float x : EDGES) {
      for (float y : EDGES) {
        for (int signs = 0; signs < 4; signs++) {
          float base = signs % 2 == 0 ? x : -x;
          float power = signs < 2 ? y : -y;
          assertThat(error(ExactMath.pow(base, power), StrictMath.pow(base, power)))
              .as("pow(%s, %s)", base, power)
              .isLessThan(1);
        }
      }
    }
  }

  @Test
  void powIsExactWhereAFloatHoldsTheResult() {
    for (int base = 2; base < 300; base++) {
      long expected = base;
      for (int power = 1; expected < 1 << 24; power++, expected *= base) {
        assertThat(ExactMath.pow((float) base, (float) power)).isEqualTo((float) expected);
      }
      assertThat(ExactMath.pow((float) (base * base), 0.5f)).isEqualTo((float) base);
    }
    assertThat(ExactMath.pow(2, -149)).isEqualTo(Float.MIN_VALUE);
  }

  @Test
  void bitsNeverChange() {
    assertThat(
            new long[] {
              checksum(ExactMath::log),
              checksum(ExactMath::exp),
              checksum(ExactMath::tanh),
              checksum(x -> ExactMath.pow(x, 1.7f)),
              checksum(x -> ExactMath.pow(0.9f, x))
            })
        .containsExactly(
            6665122557886087062L,
            317387648214599980L,
            8500784471586997129L,
            5614930021116042523L,
            5192110188306864212L);
  }

  private static long checksum(FloatFunction function) {
    long sum = 0;
    for (long bits = 0; bits < 1L << 32; bits += 40_009) {
      sum = sum * 31 + Float.floatToIntBits(function.apply(Float.intBitsToFloat((int) bits)));
    }
    return sum;
  }

  private static double worstError(FloatFunction function, DoubleUnaryOperator truth) {
    double worst = 0;
    for (long bits = 0; bits < 1L << 32; bits += STRIDE) {
      float x = Float.intBitsToFloat((int) bits);
      worst = Math.max(worst, error(function.apply(x), truth.applyAsDouble(x)));
    }
    for (float x : EDGES) {
      worst = Math.max(worst, error(function.apply(x), truth.applyAsDouble(x)));
      worst = Math.max(worst, error(function.apply(-x), truth.applyAsDouble(-x)));
    }
    return worst;
  }

  /** The error in ulps; infinite for a wrong sign or a wrong special value. */
  private static double error(float actual, double truth) {
    float rounded = (float) truth;
    if (Float.compare(actual, rounded) == 0) {
      return 0;
    }
    boolean sameSign = (Float.floatToIntBits(actual) ^ Float.floatToIntBits(rounded)) >= 0;
    return sameSign && Float.isFinite(actual) && Float.isFinite(rounded)
        ? Math.abs(actual - truth) / Math.ulp(rounded)
        : Double.POSITIVE_INFINITY;
  }
}
