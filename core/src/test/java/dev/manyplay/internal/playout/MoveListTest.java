package dev.manyplay.internal.playout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MoveListTest {
  private static final int DRAWS = 80_000;

  private static int[] draw(float... weights) {
    MoveList list = new MoveList(weights.length);
    for (int move = 0; move < weights.length; move++) {
      list.add(move, weights[move]);
    }
    RandomStream random = new RandomStream();
    random.start(1);
    int[] counts = new int[weights.length];
    for (int i = 0; i < DRAWS; i++) {
      counts[list.move(list.pickIndex(random))]++;
    }
    return counts;
  }

  @Test
  void drawsInProportionAndNeverAZeroWeight() {
    int[] counts = draw(0, 1, 3, -0f, 4, 0);
    assertThat(counts[0] + counts[3] + counts[5]).isZero();
    assertThat(counts[1]).isCloseTo(DRAWS / 8, within(400));
    assertThat(counts[2]).isCloseTo(3 * DRAWS / 8, within(600));
  }

  @ParameterizedTest
  @ValueSource(floats = {0x1p-126f, 0x1p-20f, 0x1p125f})
  void scalingByAPowerOfTwoChangesNoDraw(float scale) {
    assertThat(draw(scale, 3 * scale, 4 * scale)).isEqualTo(draw(1, 3, 4));
  }

  @Test
  void denormalWeightsKeepTheirProportion() {
    assertThat(draw(Float.MIN_VALUE, 3 * Float.MIN_VALUE)[0]).isCloseTo(DRAWS / 4, within(500));
  }

  @ParameterizedTest
  @ValueSource(floats = {-1, -Float.MIN_VALUE, Float.NaN, Float.POSITIVE_INFINITY})
  void refusesABadWeight(float weight) {
    assertThatThrownBy(() -> draw(1, weight)).hasMessageContaining("move 1 has weight " + weight);
  }

  @Test
  void refusesAllZeroWeights() {
    assertThatThrownBy(() -> draw(0, 0)).hasMessage("every move has weight zero");
  }
}
