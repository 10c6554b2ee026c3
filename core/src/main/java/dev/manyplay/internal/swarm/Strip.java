package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;

import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The part of the world where one device moves the agents.
 *
 * @param axis {@link Motion#X} or {@link Motion#Y}
 * @param to the first coordinate outside the strip
 * @param margin how far beyond its borders a device must see
 */
record Strip(int axis, float from, float to, float margin) {
  static final Strip EVERYWHERE =
      new Strip(Motion.X, Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY, 0);

  private static final int SAMPLES = 1 << 15;
  private static final long GOLDEN = 0x9E3779B9L;

  /** Cuts across the crowd's longer side, so that each strip holds its share of the agents. */
  static List<Strip> divide(float[] motion, int agents, double[] shares, float margin) {
    float[] xs = sortedSample(motion, agents, Motion.X);
    float[] ys = sortedSample(motion, agents, Motion.Y);
    // The longer side must win clearly, or a square crowd would turn its strips at every cut.
    int axis = spread(ys) > 1.25 * spread(xs) ? Motion.Y : Motion.X;
    float[] sample = axis == Motion.X ? xs : ys;
    double total = Arrays.stream(shares).sum();
    List<Strip> strips = new ArrayList<>();
    float from = Float.NEGATIVE_INFINITY;
    double before = 0;
    for (int i = 0; i < shares.length; i++) {
      before += shares[i];
      int rank = Math.min(sample.length - 1, (int) (before / total * sample.length));
      float to = i == shares.length - 1 ? Float.POSITIVE_INFINITY : sample[rank];
      strips.add(new Strip(axis, from, to, margin));
      from = to;
    }
    return strips;
  }

  boolean holds(float coordinate) {
    return coordinate >= from && coordinate < to;
  }

  int countHeld(float[] motion, int agents) {
    int count = 0;
    for (int slot = 0; slot < agents; slot++) {
      count += holds(motion[slot * Motion.WORDS + axis]) ? 1 : 0;
    }
    return count;
  }

  boolean sees(float coordinate) {
    return coordinate >= from - margin && coordinate <= to + margin;
  }

  void describe(int[] control) {
    control[Control.AXIS] = axis;
    putReal(control, Control.OWN_FROM, from);
    putReal(control, Control.OWN_TO, to);
    putReal(control, Control.SEEN_FROM, from - margin);
    putReal(control, Control.SEEN_TO, to + margin);
    putReal(control, Control.PRIVATE_FROM, from + margin);
    putReal(control, Control.PRIVATE_TO, to - margin);
  }

  private static float[] sortedSample(float[] motion, int agents, int axis) {
    float[] sample = new float[Math.min(agents, SAMPLES)];
    for (int i = 0; i < sample.length; i++) {
      // An even stride could fall in step with agents that were added row by row.
      int slot = agents <= SAMPLES ? i : (int) ((((i * GOLDEN) & 0xFFFFFFFFL) * agents) >>> 32);
      sample[i] = motion[slot * Motion.WORDS + axis];
    }
    Arrays.sort(sample);
    return sample;
  }

  private static double spread(float[] sorted) {
    return sorted[sorted.length * 7 / 8] - sorted[sorted.length / 8];
  }
}
