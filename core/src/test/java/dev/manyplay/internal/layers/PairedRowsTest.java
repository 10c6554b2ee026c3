package dev.manyplay.internal.layers;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PairedRowsTest {
  private static final int OUTPUTS = 2 * NetworkShape.TILE;
  private static final int[][] EXTREMES = {{127}, {-127}, {-127, 127}, {-127, -1, 0, 0, 1, 127}};

  @Test
  void theHalvesNeverDisturbEachOtherAtTheLimits() {
    Random random = new Random(1);
    for (int inputs : new int[] {1, 63, NetworkShape.MOST_INPUTS}) {
      for (int[] weightChoices : EXTREMES) {
        for (int[] factorChoices : EXTREMES) {
          byte[] weights = new byte[inputs * OUTPUTS];
          for (int i = 0; i < weights.length; i++) {
            weights[i] = (byte) weightChoices[random.nextInt(weightChoices.length)];
          }
          check(
              weights,
              random.ints(inputs, 0, factorChoices.length).map(i -> factorChoices[i]).toArray());
        }
      }
    }
  }

  private static void check(byte[] weights, int[] factors) {
    int inputs = factors.length;
    int[] sums = IntStream.range(0, OUTPUTS).toArray();
    int[] expected = sums.clone();
    for (int at = 0; at < weights.length; at++) {
      expected[at / inputs] += weights[at] * factors[at % inputs];
    }
    new PairedRows(weights, 0, inputs, OUTPUTS)
        .addTo(sums, factors, new PairedRows.Scratch(Math.max(inputs, OUTPUTS)));
    assertThat(sums).isEqualTo(expected);
  }
}
