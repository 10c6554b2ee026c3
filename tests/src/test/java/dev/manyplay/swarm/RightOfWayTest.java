package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.manyplay.Engine;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RightOfWayTest {
  private static final Engine ENGINE = Crowds.jvm();

  @AfterAll
  static void closeEngine() {
    ENGINE.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 20, 32})
  void aSymmetricRingResolves(int count) {
    try (Swarm swarm = Swarm.builder().open(ENGINE)) {
      float[] goals = new float[2 * count];
      for (int id = 0; id < count; id++) {
        goals[2 * id] = (float) (5 * Math.cos(2 * Math.PI * id / count));
        goals[2 * id + 1] = (float) (5 * Math.sin(2 * Math.PI * id / count));
        swarm.add(id, -goals[2 * id], -goals[2 * id + 1], 0.5f, 1.5f);
        swarm.setGoal(id, goals[2 * id], goals[2 * id + 1]);
      }
      // The goals of 32 agents overlap, so they arrive but never rest.
      double farthest = Double.POSITIVE_INFINITY;
      while (farthest > 0.5 && swarm.steps() < 1000) {
        swarm.step();
        float[] xy = Crowds.positions(swarm);
        farthest = 0;
        for (int at = 0; at < xy.length; at += 2) {
          farthest = Math.max(farthest, Math.hypot(xy[at] - goals[at], xy[at + 1] - goals[at + 1]));
        }
      }
      assertThat(farthest).isLessThanOrEqualTo(0.5);
    }
  }

  @ParameterizedTest
  @ValueSource(floats = {0.55f, 0.7f, 0.9f})
  void twoAgentsTakeTurnsAtADoor(float halfWidth) {
    try (Swarm swarm = door(halfWidth)) {
      swarm.add(0, -4, 0, 0.5f, 1.5f);
      swarm.add(1, 4, 0, 0.5f, 1.5f);
      swarm.setGoal(0, 25, 0);
      swarm.setGoal(1, -25, 0);
      swarm.step(600);
      assertThat(Crowds.positions(swarm))
          .containsExactly(new float[] {25, 0, -25, 0}, within(1e-3f));
    }
  }

  @Test
  void anAgentThatHasArrivedInADoorMakesWayAndReturns() {
    try (Swarm swarm = door(0.7f)) {
      swarm.add(0, 0, 0, 0.5f, 1.5f);
      swarm.add(1, -4, 0, 0.5f, 1.5f);
      swarm.setGoal(0, 0, 0);
      swarm.setGoal(1, 10, 0);
      swarm.step(600);
      assertThat(Crowds.positions(swarm)).containsExactly(new float[] {0, 0, 10, 0}, within(1e-3f));
    }
  }

  @Test
  void aHeroWalksThroughACrowdAsIfAlone() {
    try (Swarm swarm = Swarm.builder().open(ENGINE);
        Swarm alone = Swarm.builder().open(ENGINE)) {
      for (Swarm each : new Swarm[] {swarm, alone}) {
        each.add(100, -10, 0, 0.5f, 1.5f);
        each.setPriority(100, 255);
        each.setGoal(100, 20, 0);
      }
      for (int id = 0; id < 49; id++) {
        int rank = id / 7;
        swarm.add(id, 1.5f * rank, 1.5f * (id % 7 - 3), 0.5f, 1.5f);
        swarm.setGoal(id, 1.5f * rank - 30, 1.5f * (id % 7 - 3));
      }
      for (int step = 0; step < 150; step++) {
        swarm.step();
        alone.step();
        float[] xy = Crowds.positions(swarm);
        assertThat(xy).startsWith(Crowds.positions(alone));
        for (int at = 2; at < xy.length; at += 2) {
          assertThat(Math.hypot(xy[at] - xy[0], xy[at + 1] - xy[1])).isGreaterThan(0.9);
        }
      }
      assertThatIllegalArgumentException().isThrownBy(() -> swarm.setPriority(100, 256));
    }
  }

  @Test
  void agentsTooLargeToSeeEachOtherAreWarnedOf() {
    try (Swarm swarm = Swarm.builder().open(ENGINE)) {
      swarm.add(3, -100, 0, 10, 100);
      assertThat(swarm.warnings()).isEmpty();
      swarm.add(4, 100, 1, 10, 100);
      assertThat(swarm.warnings()).singleElement().asString().contains("neighbor_dist", "40.0");
    }
  }

  private static Swarm door(float half) {
    return Swarm.builder()
        .obstacle(-0.2f, half, 0.2f, half, 0.2f, 30, -0.2f, 30)
        .obstacle(-0.2f, -half, 0.2f, -half, 0.2f, -30, -0.2f, -30)
        .open(ENGINE);
  }
}
