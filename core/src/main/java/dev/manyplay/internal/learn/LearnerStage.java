package dev.manyplay.internal.learn;

import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.layers.Optimiser;
import dev.manyplay.internal.network.FeatureKernels;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.SelfTest;
import java.util.Locale;
import java.util.Random;

/** The kernels of {@link LearnerKernels}, and their self-tests on a small arbitrary batch. */
enum LearnerStage {
  ENCODE,
  LOSS;

  private static final int ROWS = 8;
  private static final int COLUMNS = 16;
  private static final int PLAYERS = 2;
  private static final int MOVES = 5;

  /** The values, the count, an observation of two words, and the moves. */
  private static final int SAMPLE_WORDS = PLAYERS + 1 + 2 + MOVES;

  /** Returns the kernel's handle on a device, which builds and tests it the first time. */
  int on(Device device) {
    String method = name().toLowerCase(Locale.ROOT);
    return device.kernel(
        KernelCache.plain(LearnerKernels.class, method, "", () -> new Object[0]), this::selfTest);
  }

  private SelfTest selfTest() {
    Random random = new Random(1);
    int[] control = new int[LearnerKernels.CONTROL_WORDS];
    control[LaunchProof.NONCE] = 3;
    control[LearnerKernels.INPUTS] = COLUMNS;
    control[LearnerKernels.OUTPUTS] = COLUMNS;
    control[LearnerKernels.SYMMETRIES] = 2;
    control[LearnerKernels.PLAYERS] = PLAYERS;
    control[LearnerKernels.MOVES_AT] = SAMPLE_WORDS - MOVES;
    control[LearnerKernels.SAMPLE_WORDS] = SAMPLE_WORDS;
    int[] schedule = new int[Optimiser.Update.WORDS];
    new Optimiser.Update(1, 0, 7, 0, 0, 0).writeTo(schedule, 0);
    int[] symmetries = random.ints(4 * COLUMNS, 0, COLUMNS).toArray();
    short[] outputs = new short[ROWS * COLUMNS];
    for (int i = 0; i < outputs.length; i++) {
      outputs[i] = (short) (random.nextInt() >> (17 + i % 8));
    }
    return switch (this) {
      case ENCODE ->
          new SelfTest(
              "batch",
              ROWS / LearnerKernels.ROWS_PER_LANE * 2 * COLUMNS,
              control,
              schedule,
              samples(random),
              FeatureKernels.testedEntries(2),
              symmetries,
              new byte[ROWS * COLUMNS],
              outputs);
      case LOSS ->
          new SelfTest(
              "loss",
              ROWS,
              control,
              schedule,
              samples(random),
              symmetries,
              outputs,
              new short[outputs.length],
              new int[ROWS * LearnerKernels.LOSS_WORDS]);
    };
  }

  private static int[] samples(Random random) {
    int[] samples = new int[ROWS * SAMPLE_WORDS];
    for (int row = 0; row < ROWS; row++) {
      int at = row * SAMPLE_WORDS;
      for (int seat = 0; seat < PLAYERS; seat++) {
        samples[at++] = random.nextInt(Simulator.SCORE_ONE);
      }
      samples[at++] = row % (MOVES + 1);
      samples[at++] = row % PLAYERS;
      samples[at++] = random.nextInt();
      for (int move = 0; move < MOVES; move++) {
        samples[at++] =
            (random.nextInt(COLUMNS) << 16) | random.nextInt(SampleLayout.SHARE_ONE / MOVES);
      }
    }
    return samples;
  }
}
