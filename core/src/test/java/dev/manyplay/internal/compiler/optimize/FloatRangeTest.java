package dev.manyplay.internal.compiler.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.ir.Op;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FloatRangeTest {
  private static final float[] EDGES = {0, 1, Float.POSITIVE_INFINITY, Float.NaN};

  private final SplittableRandom random = new SplittableRandom(1);

  /** One of Java's floats, and a range that must hold it. */
  private record Sample(float value, FloatRange range) {}

  @Test
  void everyRangeHoldsJavasResult() {
    for (int i = 0; i < 30_000; i++) {
      // Neighbouring exponents make terms cancel.
      sample(3, random.nextInt(-150, 128));
    }
  }

  private Sample sample(int depth, int exponent) {
    Sample sample =
        depth == 0
            ? constant(exponent)
            : combined(sample(depth - 1, exponent), sample(random.nextInt(depth), exponent));
    if (!holds(sample.range, sample.value)) {
      assertThat(sample).as("a value outside its range").isNull();
    }
    return sample;
  }

  private Sample constant(int exponent) {
    float fraction = 1 + Math.scalb((float) random.nextInt(-3, 4), -random.nextInt(2, 25));
    float size =
        switch (random.nextInt(6)) {
          case 0 -> EDGES[random.nextInt(EDGES.length)];
          case 1 -> Math.scalb(fraction, random.nextInt(-150, 128));
          default -> Math.scalb(fraction, exponent + random.nextInt(2));
        };
    float value = random.nextBoolean() ? size : -size;
    return new Sample(value, FloatRange.of(value));
  }

  private Sample combined(Sample left, Sample right) {
    float x = left.value;
    float y = right.value;
    FloatRange a = left.range;
    FloatRange b = right.range;
    return switch (random.nextInt(17)) {
      case 0 -> new Sample(x + y, FloatRange.of(Op.ADD, a, b));
      case 1 -> new Sample(x - y, FloatRange.of(Op.SUB, a, b));
      case 2 -> new Sample(x * y, FloatRange.of(Op.MUL, a, b));
      case 3 -> new Sample(x / y, FloatRange.of(Op.DIV, a, b));
      case 4 -> new Sample(Math.abs(x), FloatRange.of(Op.ABS, a, a));
      case 5 -> new Sample((float) Math.sqrt(x), FloatRange.of(Op.SQRT, a, a));
      case 6 -> new Sample(x, a.whereBelow(b, true, x < y));
      case 7 -> new Sample(x, a.whereBelow(b, false, x <= y));
      case 8 -> new Sample(x, a.whereAbove(b, true, x > y));
      case 9 -> new Sample(x, a.whereAbove(b, false, x >= y));
      case 10 ->
          new Sample(
              (float) (int) x, FloatRange.ofWhole(a.truncated().least(), a.truncated().most()));
      case 11 -> new Sample(Float.intBitsToFloat((int) x), FloatRange.ofBits(a.truncated()));
      case 12 -> new Sample(random.nextBoolean() ? x : y, a.widen(b));
      default -> new Sample(random.nextBoolean() ? x : y, a.union(b));
    };
  }

  private static boolean holds(FloatRange range, float value) {
    if (Float.isNaN(value)) {
      return range.nan();
    }
    double multiple = Math.scalb((double) value, -range.grain());
    return value >= range.least()
        && value <= range.most()
        && (value == 0 ? range.zero() : Math.abs(value) >= range.gap())
        && multiple == Math.rint(multiple);
  }
}
