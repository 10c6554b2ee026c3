package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GridTest {
  private static final int AGENTS = 700;

  @ParameterizedTest(name = "{6}")
  @CsvSource({
    "0, 50, 50, 0, 5, 16, a usual crowd",
    "0, 30, 30, 1, 5, 16, a lattice whose distances tie and meet the range",
    "0, 1, 1, 0, 5, 16, one cell",
    "0, 0, 0, 0, 5, 7, one point",
    "-2000, 4000, 4, 0, 5, 3, rows that wrap around the table",
    "0, 4, 4000, 0, 5, 16, a column",
    "999000, 30, 30, 0, 1, 16, coarse floats",
    "2097000, 300, 3, 0, 1, 16, the last cell",
    "-1e9, 500, 500, 0, 100, 16, beyond the last cell",
    "0, 1e-22, 1e-22, 0, 1e-6, 16, squares that underflow",
    "0, 20, 20, 0, 5, 0, no neighbours"
  })
  void findsWhatBruteForceFinds(
      float origin, float width, float height, int lattice, float range, int most, String name) {
    int[] control = new int[Control.WORDS];
    putReal(control, Control.RANGE, range);
    putReal(control, Control.COLUMNS_PER_UNIT, 4 / range);
    putReal(control, Control.ROWS_PER_UNIT, 2 / range);
    control[Control.NEIGHBOURS] = most;
    control[Control.BUCKETS] = Grid.MIN_BUCKETS;
    control[Control.ROW_STRIDE] = Grid.rowStride(Grid.MIN_BUCKETS);
    Random random = new Random(1);
    float[][] agents = new float[AGENTS][2];
    for (float[] agent : agents) {
      agent[0] = origin + (lattice > 0 ? random.nextInt((int) width) : width * random.nextFloat());
      agent[1] =
          origin + (lattice > 0 ? random.nextInt((int) height) : height * random.nextFloat());
    }
    Arrays.sort(agents, Comparator.comparingInt(xy -> Grid.bucketAt(control, xy[0], xy[1])));
    int[] starts = new int[Grid.MIN_BUCKETS + 1];
    float[] points = new float[2 * AGENTS];
    int[] bodies = new int[Body.WORDS * AGENTS];
    for (int i = 0; i < AGENTS; i++) {
      starts[Grid.bucketAt(control, agents[i][0], agents[i][1]) + 1]++;
      System.arraycopy(agents[i], 0, points, 2 * i, 2);
      bodies[i * Body.WORDS + Body.ID] = i * 0x9E3779B9;
    }
    Arrays.parallelPrefix(starts, Integer::sum);

    Nearest nearest = new Nearest();
    for (int i = 0; i < AGENTS; i++) {
      int self = i;
      IntToDoubleFunction distance =
          other -> {
            float dx = agents[other][0] - agents[self][0];
            float dy = agents[other][1] - agents[self][1];
            return dx * dx + dy * dy;
          };
      int[] expected =
          IntStream.range(0, AGENTS)
              .filter(other -> other != self && distance.applyAsDouble(other) < range * range)
              .boxed()
              .sorted(
                  Comparator.<Integer>comparingDouble(distance::applyAsDouble)
                      .thenComparingInt(other -> bodies[other * Body.WORDS + Body.ID]))
              .limit(most)
              .mapToInt(Integer::intValue)
              .toArray();
      Grid.findNeighbours(self, nearest, control, starts, points, bodies);
      assertThat(IntStream.range(0, nearest.size).map(nearest::record).toArray())
          .as(name)
          .isEqualTo(expected);
    }
  }
}
