package dev.manyplay.internal.playout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RandomStreamTest {
  private static RandomStream stream(long seed, long key, long number) {
    RandomStream stream = new RandomStream();
    stream.family(seed, key);
    stream.start(number);
    return stream;
  }

  /** The values come from a separate implementation of docs/determinism.md. */
  @ParameterizedTest
  @CsvSource({
    "0, 0, 0, 0e1b89dbcfe7306f, 3, 953216695, 9479748",
    "42, 7, 1000, 3cd0422180919796, 3, 143101617, 16542554",
    "-1, -1, 4611686018427387904, 94882e725cce016f, 5, 230221399, 16140457"
  })
  void goldenValues(long seed, long key, long number, String bits, int small, int large, int part) {
    RandomStream stream = stream(seed, key, number);
    assertThat(stream.nextLong()).isEqualTo(Long.parseUnsignedLong(bits, 16));
    assertThat(stream.nextInt(7)).isEqualTo(small);
    assertThat(stream.nextInt(1_500_000_000)).isEqualTo(large);
    assertThat(stream.nextFloat()).isEqualTo(part * 0x1p-24f);
  }

  @Test
  void noStreamIsACopyOrAShiftOfItsNeighbours() {
    Set<Long> seen = new HashSet<>();
    for (int i = 0; i < 32 * 32 * 32; i++) {
      RandomStream stream = stream(i % 32, i / 32 % 32, i / 1024);
      long window = stream.nextLong();
      for (int draw = 0; draw < 4; draw++) {
        seen.add(window);
        window = (window << 32) | Integer.toUnsignedLong(stream.nextBits());
      }
    }
    assertThat(seen).hasSize(4 * 32 * 32 * 32);
  }

  /** Chi-squared over 16 × 16 cells has 255 degrees of freedom: mean 255, deviation 22.6. */
  @ParameterizedTest
  @CsvSource({"1, 0, 0", "0, 1, 0", "0, 0, 1", "1, -1, 0", "1, 0, -1", "0, 1, -1", "1, 1, 1"})
  void neighboursAreIndependent(int seedStep, int keyStep, int numberStep) {
    int pairs = 100_000;
    int[][] cells = new int[6][256];
    for (long i = 0; i < 2L * pairs; i += 2) {
      RandomStream one = stream(i * seedStep, i * keyStep, i * numberStep);
      RandomStream next = stream((i + 1) * seedStep, (i + 1) * keyStep, (i + 1) * numberStep);
      for (int draw = 0; draw < 3; draw++) {
        int a = one.nextBits();
        int b = next.nextBits();
        cells[2 * draw][(a >>> 28) * 16 + (b >>> 28)]++;
        cells[2 * draw + 1][(a & 15) * 16 + (b & 15)]++;
      }
    }
    double expected = pairs / 256.0;
    for (int[] counts : cells) {
      assertThat(IntStream.of(counts).mapToDouble(n -> Math.pow(n - expected, 2) / expected).sum())
          .isBetween(165.0, 350.0);
    }
  }

  @Test
  void aLargeBoundIsNotBiased() {
    // Without rejection, remainder 2 would come up a quarter of the time, not a third.
    RandomStream stream = stream(1, 2, 3);
    long twos = IntStream.range(0, 90_000).filter(i -> stream.nextInt(3 << 29) % 3 == 2).count();
    assertThat(twos).isBetween(29_400L, 30_600L);
  }

  @Test
  void aBoundMustBePositive() {
    assertThatThrownBy(() -> stream(0, 0, 0).nextInt(0)).hasMessageContaining("positive bound");
  }
}
