package dev.manyplay.internal.network;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.layers.NetworkShape;

/** What a network's outputs stand for. Devices run it too. */
public final class Outputs {
  /** Keeps every move within reach, and its logarithm finite. */
  public static final float LEAST_PRIOR = 1e-6f;

  /** Beyond this difference of logits a share is as good as 0, and would soon be denormal. */
  private static final int WIDEST_GAP = 30 * NetworkShape.OUTPUT_ONE;

  private Outputs() {}

  /** Returns the expected score, from 0 to 1, that a value's output stands for. */
  public static float value(int output) {
    return 1 / (1 + exp(Math.min(-output, WIDEST_GAP)));
  }

  /** Returns {@link #value} in the fixed point of scores. */
  public static int score(int output) {
    return (int) (value(output) * (float) Simulator.SCORE_ONE);
  }

  /** Returns a move's weight in the softmax, where the largest output has weight 1. */
  public static float likelihood(int output, int largestOutput) {
    return exp(output - largestOutput);
  }

  private static float exp(int logit) {
    return ExactMath.exp((float) Math.max(logit, -WIDEST_GAP) * (1f / NetworkShape.OUTPUT_ONE));
  }
}
