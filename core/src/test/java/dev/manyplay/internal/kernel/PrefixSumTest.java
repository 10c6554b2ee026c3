package dev.manyplay.internal.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PrefixSumTest {
  @Test
  void agreesWithAPlainLoopAtTheEdgeOfEveryLevel() {
    for (int power : new int[] {4, 8, 12, 16, 21}) {
      check(1 << power);
      check((1 << power) + 1);
    }
  }

  /** The padding and the totals that no launch writes hold noise. */
  private static void check(int length) {
    int runs = (length - 1) / PrefixSum.RUN + 1;
    SplittableRandom random = new SplittableRandom(length);
    int[] log = new int[LaunchProof.WORDS];
    int[][] levels = new int[1 + PrefixSum.LEVELS][];
    for (int level = 0; level < levels.length; level++) {
      levels[level] =
          random.ints(PrefixSum.totalsOf(level, runs * PrefixSum.RUN) + 1, 0, 99).toArray();
      for (int lane = 0; level > 0 && lane < PrefixSum.totalsOf(level, length); lane++) {
        PrefixSum.totals(lane, log, levels[level - 1], levels[level]);
      }
    }
    int[] sums = new int[levels[0].length];
    for (int lane = 0; lane < runs; lane++) {
      PrefixSum.offsets(lane, log, levels[0], levels[1], levels[2], levels[3], levels[4], sums);
    }
    int[] expected = new int[length];
    for (int i = 1; i < length; i++) {
      expected[i] = expected[i - 1] + levels[0][i - 1];
    }
    assertArrayEquals(expected, Arrays.copyOf(sums, length));
  }
}
