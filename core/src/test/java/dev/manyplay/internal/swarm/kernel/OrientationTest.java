package dev.manyplay.internal.swarm.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OrientationTest {
  @Test
  void pointsOnOrNextToALineAgreeWithExactArithmetic() {
    Random random = new Random(1);
    Orientation orientation = new Orientation();
    int[] sides = new int[3];
    for (int trial = 0; trial < 20_000; trial++) {
      float[] p = new float[6];
      for (int i = 0; i < 4; i++) {
        int exponent = trial % 3 == 1 ? 30 - random.nextInt(180) : 20 - random.nextInt(20);
        p[i] = trial % 3 == 0 ? random.nextInt(9) : Math.scalb(random.nextFloat() - 0.5f, exponent);
      }
      double part = random.nextInt(9) / 4.0;
      p[4] = (float) (p[0] + part * ((double) p[2] - p[0]));
      p[5] = (float) (p[1] + part * ((double) p[3] - p[1]));
      p[5] += (random.nextInt(3) - 1) * Math.ulp(p[5]);
      int expected =
          minus(p[2], p[0])
              .multiply(minus(p[5], p[1]))
              .compareTo(minus(p[3], p[1]).multiply(minus(p[4], p[0])));
      assertThat(orientation.of(p[0], p[1], p[2], p[3], p[4], p[5]))
          .as("trial %d", trial)
          .isEqualTo(expected);
      sides[expected + 1]++;
    }
    assertThat(sides).doesNotContain(0);
  }

  private static BigDecimal minus(float a, float b) {
    return new BigDecimal(a).subtract(new BigDecimal(b));
  }
}
