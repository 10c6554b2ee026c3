package dev.manyplay.internal.rollout;

import static dev.manyplay.internal.rollout.RolloutKernels.PLIES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import org.junit.jupiter.api.Test;

class TotalsTest {
  private static final long PART = (1L << 60) + 12_345;

  @Test
  void sumsCarryPastSixtyFourBitsHoweverTheyAreSplit() {
    for (int parts : new int[] {1, 9, 16, 40, 1000}) {
      Totals alone = add(parts, 1);
      BigInteger expected = BigInteger.valueOf(PART).multiply(BigInteger.valueOf(parts));
      assertThat(alone.exact(1, PLIES)).isEqualTo(expected);
      assertThat(alone.rounded(1, PLIES)).isEqualTo(expected.doubleValue());
      assertThat(alone.exact(0, PLIES)).isZero();
      assertThat(add(parts, 3).checksum()).isEqualTo(alone.checksum());
    }
  }

  @Test
  void aCountTooLargeForALongIsNeverWrapped() {
    assertThatThrownBy(() -> add(9, 1).count(1, PLIES)).isInstanceOf(ArithmeticException.class);
  }

  private static Totals add(int parts, int devices) {
    Accumulator accumulator = new Accumulator(new Totals(2, 1, null));
    for (int i = 0; i < parts; i++) {
      accumulator.addPart(i % devices, 1, new long[] {0, PART, 0, 0, 0, 0});
    }
    return accumulator.finish();
  }
}
