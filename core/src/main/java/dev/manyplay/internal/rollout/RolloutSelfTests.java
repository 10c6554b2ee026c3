package dev.manyplay.internal.rollout;

import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.SelfTest;
import java.util.Arrays;
import java.util.List;

/** What a device must get right before it is given a kernel's work. */
final class RolloutSelfTests {
  private static final int LANES_EACH = 12;
  private static final int PER_LANE = 3;
  private static final int BURST = 5;
  private static final int LEAST_LANES = 2;

  private static final int NONCE = 0x5EED_0001;
  private static final int SUMS = 3;
  private static final int FAN_IN = 5;

  private RolloutSelfTests() {}

  /** Plays the batch's first positions. */
  static SelfTest play(Snapshot batch) {
    int positions = Math.min(2, batch.positions);
    LaunchShape shape =
        new LaunchShape(0, positions, 0, LANES_EACH * PER_LANE - 1, LANES_EACH, PER_LANE, 1);
    int[] input = new LaunchInput(batch, shape, NONCE, BURST).joined();
    long[] tallies = new long[shape.lanes() * batch.tallyLength()];
    return new SelfTest(
        "rollout", shape.lanes(), LEAST_LANES, List.of(input, tallies), results -> {});
  }

  /** Narrows arbitrary tallies. All but the first few have one column that does not fit. */
  static SelfTest narrow(int players) {
    int width = RolloutKernels.tallyLength(players);
    int lanes = 2 * width;
    int[] input = new int[RolloutKernels.HEADER_WORDS];
    input[RolloutKernels.NONCE] = NONCE;
    long[] tallies = new long[lanes * width];
    for (int at = 0; at < tallies.length; at++) {
      int column = at % width;
      boolean flag = column > RolloutKernels.PLIES && column < RolloutKernels.WINS + players;
      long sound =
          column == RolloutKernels.RECEIPT
              ? LaunchProof.receipt(NONCE, 1)
              : RandomStream.mix(at) >>> (flag ? 63 : 40);
      tallies[at] = at / width - width == column ? sound + (1L << 33) : sound;
    }
    return new SelfTest(
        "outcome", lanes, input, tallies, new int[lanes * Outcomes.length(players)]);
  }

  /** Adds arbitrary tallies, of which one lacks its receipt. */
  static SelfTest sum(int players) {
    int width = RolloutKernels.tallyLength(players);
    int[] input = new int[RolloutKernels.HEADER_WORDS];
    input[RolloutKernels.NONCE] = NONCE;
    input[RolloutKernels.FAN_IN] = FAN_IN;
    long[] tallies = new long[SUMS * FAN_IN * width];
    Arrays.setAll(
        tallies,
        i ->
            i % width == RolloutKernels.RECEIPT
                ? LaunchProof.receipt(NONCE, i)
                : RandomStream.mix(i) >>> 8);
    tallies[(FAN_IN + 2) * width + RolloutKernels.RECEIPT] = 0;
    return new SelfTest("sum", SUMS, input, tallies, new long[SUMS * width]);
  }
}
