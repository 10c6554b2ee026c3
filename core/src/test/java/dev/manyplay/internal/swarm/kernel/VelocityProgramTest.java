package dev.manyplay.internal.swarm.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class VelocityProgramTest {
  private static final double TOLERANCE = 1e-4;

  /** Normals in steps of 30 degrees make parallel, opposite and repeated half-planes common. */
  @Test
  void noSampledVelocityIsBetter() {
    Random random = new Random(4);
    VelocityProgram program = new VelocityProgram(20);
    int infeasible = 0;
    for (int trial = 0; trial < 2000; trial++) {
      program.reset(1);
      program.firm = random.nextInt(3);
      for (int i = 0, count = program.firm + random.nextInt(17); i < count; i++) {
        boolean coarse = trial % 2 == 0;
        double angle = (coarse ? random.nextInt(12) : 12 * random.nextDouble()) * Math.PI / 6;
        float offset = (coarse ? random.nextInt(4) / 4f : random.nextFloat()) - 0.75f;
        offset = i < program.firm ? Math.min(0, offset) : offset + trial % 3 * 0.4f;
        program.require((float) Math.cos(angle), (float) Math.sin(angle), offset);
      }
      float wishX = 3 * random.nextFloat() - 1.5f;
      float wishY = 3 * random.nextFloat() - 1.5f;
      program.solve(wishX, wishY);

      assertThat(Math.hypot(program.vx, program.vy)).isLessThan(1 + TOLERANCE);
      assertThat(breach(program, 0, program.firm, program.vx, program.vy)).isLessThan(TOLERANCE);
      double breach = breach(program, program.firm, program.size, program.vx, program.vy);
      double leastBreach = Double.POSITIVE_INFINITY;
      double leastMiss = Double.POSITIVE_INFINITY;
      for (int sample = 0; sample < 2000; sample++) {
        double x = 2 * random.nextDouble() - 1;
        double y = 2 * random.nextDouble() - 1;
        if (x * x + y * y <= 1 && breach(program, 0, program.firm, x, y) == 0) {
          double sampled = breach(program, program.firm, program.size, x, y);
          leastBreach = Math.min(leastBreach, sampled);
          leastMiss =
              sampled > 0 ? leastMiss : Math.min(leastMiss, Math.hypot(x - wishX, y - wishY));
        }
      }
      assertThat(breach).as("trial %d", trial).isLessThan(leastBreach + TOLERANCE);
      assertThat(Math.hypot(program.vx - wishX, program.vy - wishY))
          .as("trial %d", trial)
          .isLessThan(leastMiss + TOLERANCE);
      infeasible += breach > TOLERANCE ? 1 : 0;
    }
    assertThat(infeasible).isBetween(500, 1500);
  }

  private static double breach(VelocityProgram program, int from, int to, double x, double y) {
    double worst = 0;
    for (int i = from; i < to; i++) {
      worst =
          Math.max(worst, program.offsets[i] - program.normalsX[i] * x - program.normalsY[i] * y);
    }
    return worst;
  }
}
