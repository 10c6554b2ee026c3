package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import dev.manyplay.Engine;
import java.awt.geom.Line2D;
import java.lang.management.ManagementFactory;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class SwarmTest {
  private static final Engine ENGINE = Crowds.jvm();

  @AfterAll
  static void closeEngine() {
    ENGINE.close();
  }

  @Test
  void idsOutlastTheRemovalOfOthers() {
    try (Swarm swarm = Swarm.builder().timeStep(1).open(ENGINE)) {
      swarm.step();
      for (int id : new int[] {Integer.MIN_VALUE, 0, 30}) {
        swarm.add(id, 0, 100 * swarm.size(), 0.5f, 2);
      }
      swarm.setPreferredVelocity(30, 5, 0);
      swarm.step();
      swarm.remove(Integer.MIN_VALUE);
      swarm.step();

      int[] ids = new int[2];
      swarm.ids(ids);
      assertThat(ids).containsExactly(30, 0);
      assertThat(swarm.indexOf(Integer.MIN_VALUE)).isEqualTo(-1);
      assertThat(Crowds.positions(swarm)).containsExactly(4, 200, 0, 100);
      assertThat(swarm.steps()).isEqualTo(3);

      swarm.remove(0);
      swarm.remove(30);
      swarm.step(5);
      swarm.add(30, 1, 2, 0.5f, 2);
      swarm.step();
      assertThat(Crowds.positions(swarm)).containsExactly(1, 2);
    }
  }

  @Test
  void agentsThatMeetExactlyHeadOnPassWithoutTouching() {
    try (Swarm swarm = Swarm.builder().open(ENGINE)) {
      swarm.add(1, -5, 0, 0.5f, 1.5f);
      swarm.add(2, 5, 0, 0.5f, 1.5f);
      swarm.setGoal(1, 5, 0);
      swarm.setGoal(2, -5, 0);
      for (int step = 0; step < 100; step++) {
        swarm.step();
        assertThat(closestPair(Crowds.positions(swarm))).isGreaterThan(0.999);
      }
      assertThat(Crowds.positions(swarm)).containsExactly(new float[] {5, 0, -5, 0}, within(1e-5f));
    }
  }

  @Test
  void coincidentAgentsPart() {
    for (int count : new int[] {2, 17, 300}) {
      try (Swarm swarm = Swarm.builder().open(ENGINE)) {
        for (int id = 0; id < count; id++) {
          swarm.add(id, 3, 4, 0.5f, 1.5f);
        }
        swarm.step(400);
        assertThat(closestPair(Crowds.positions(swarm))).as("%d agents", count).isGreaterThan(0.9);
      }
    }
  }

  @Test
  void aSparseWideWorldActsLikeItsPartsAlone() {
    try (Swarm swarm = Swarm.builder().open(ENGINE);
        Swarm alone = Swarm.builder().open(ENGINE)) {
      Random random = new Random(2);
      for (int id = 2; id < 20_000; id++) {
        swarm.add(id, 100 + 1e6f * random.nextFloat(), 1e6f * random.nextFloat(), 0.5f, 1);
      }
      swarm.add(-1, -1e9f, 1e9f, 0.5f, 1);
      for (Swarm each : new Swarm[] {swarm, alone}) {
        each.add(0, -1, 0, 0.5f, 1);
        each.add(1, 1, 0, 0.5f, 1);
        each.setGoal(0, 1, 0);
        each.step(20);
      }
      assertThat(Crowds.positions(swarm)).endsWith(Crowds.positions(alone));
      assertThat(Crowds.positions(alone)[2]).as("the agent that was pushed").isNotEqualTo(1f);
    }
  }

  @Test
  void noCrushPushesAnAgentIntoAWall() {
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed);
      float[] pillar = star(random, 3 + seed * seed, 2, seed % 3 == 0 ? 2.2 : 6);
      float[] room = star(random, 12 + 20 * seed, 14, seed % 2 == 0 ? 14.1 : 18);
      try (Swarm swarm = Swarm.builder().obstacle(pillar).enclosure(room).open(ENGINE)) {
        for (int id = 0; id < 60; id++) {
          double angle = id * Math.PI / 30;
          swarm.add(id, 9 * (float) Math.cos(angle), 9 * (float) Math.sin(angle), 0.4f, 3);
          swarm.setGoal(id, seed % 4 < 2 ? 0 : 30, 0);
        }
        for (int step = 0; step < 150; step++) {
          swarm.step();
          float[] xy = Crowds.positions(swarm);
          assertThat(Math.min(clearance(xy, pillar), clearance(xy, room)))
              .as("seed %d, step %d", seed, step)
              .isGreaterThan(0.39);
        }
      }
    }
  }

  @Test
  void anAgentSlidesAlongAWallOfManyPieces() {
    float[] floor = new float[2 * 103];
    for (int i = 0; i <= 100; i++) {
      floor[2 * i] = i * 0.25f;
    }
    System.arraycopy(new float[] {25, -1, 0, -1}, 0, floor, 202, 4);
    try (Swarm swarm = Swarm.builder().obstacle(floor).open(ENGINE)) {
      swarm.add(0, 2, 0.45f, 0.5f, 2);
      swarm.add(1, 10, 0.6f, 0.5f, 2);
      swarm.setPreferredVelocity(0, 1, -1);
      swarm.setPreferredVelocity(1, 1, -1);
      swarm.step(100);
      assertThat(Crowds.positions(swarm))
          .containsExactly(new float[] {12, 0.45f, 20, 0.5f}, within(0.01f));
    }
  }

  @Test
  void aThinWallStopsAnAgentThatMeetsItEndOn() {
    for (float[] wall : new float[][] {{3, 0, 9, 0}, {3, 3, 9, 9}, {-9, -3, -3, -1}}) {
      try (Swarm swarm = Swarm.builder().obstacle(wall).open(ENGINE)) {
        swarm.add(0, 0, 0, 0.5f, 2);
        swarm.setPreferredVelocity(0, wall[0], wall[1]);
        for (int step = 0; step < 80; step++) {
          swarm.step();
          assertThat(clearance(Crowds.positions(swarm), wall)).isGreaterThan(0.499);
        }
      }
    }
  }

  @Test
  void aFrameAllocatesNothingForEachAgent() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (Swarm swarm = Swarm.builder().neighbourDistance(1).open(ENGINE)) {
      for (int id = 0; id < 50_000; id++) {
        swarm.add(id, 2 * id, 0, 0.5f, 1);
      }
      float[] xy = new float[2 * swarm.size()];
      long bytes = 0;
      for (int frame = 0; frame < 4; frame++) {
        bytes = -threads.getCurrentThreadAllocatedBytes();
        for (int id = 0; id < 50_000; id++) {
          swarm.setGoal(id, 2 * id, frame);
        }
        swarm.step();
        swarm.positions(xy);
        bytes += threads.getCurrentThreadAllocatedBytes();
      }
      assertThat(bytes).isLessThan(10_000);
    }
  }

  @Test
  void badValuesAreRefusedAndChangeNothing() {
    try (Swarm swarm = Swarm.builder().open(ENGINE)) {
      swarm.add(1, 0, 0, 1, 1);
      long before = swarm.checksum();
      refused("x must be from -1e9 to 1e9, not NaN", () -> swarm.add(2, Float.NaN, 0, 1, 1));
      refused("the radius must be from 0", () -> swarm.add(2, 0, 0, -1, 1));
      refused("already an agent with the id 1", () -> swarm.add(1, 0, 0, 1, 1));
      refused("no agent with the id 2", () -> swarm.remove(2));
      refused("y must be", () -> swarm.setPosition(1, 5, Float.POSITIVE_INFINITY));
      refused("needs 2 elements", () -> swarm.positions(new float[1]));
      refused("negative", () -> swarm.step(-1));
      assertThat(swarm.checksum()).isEqualTo(before);
    }
  }

  @Test
  void badSettingsAreRefused() {
    Swarm.Builder builder = Swarm.builder();
    refused("from 0 to 16, not 17", () -> builder.neighbours(17));
    refused("the time step", () -> builder.timeStep(0));
    refused("vertex 0 (0.0, 0.0) meets", () -> builder.obstacle(0, 0, 2, 2, 2, 0, 0, 2));
    refused("crosses itself", () -> builder.obstacle(0, 0, 2, 0, 1, 0));
    refused("crosses itself", () -> builder.obstacle(0, 0, 4, 0, 4, 4, 2, 0, 0, 4));
    refused("2 different vertices", () -> builder.obstacle(1, 1, 1, 1));
    refused("y of vertex 1", () -> builder.obstacle(1, 1, 1, Float.NaN));
    builder.obstacle(0, 0, 1, 0, 1, 1, 0, 0).timeStep(3);
    refused("at least the time step", () -> builder.open(ENGINE).close());
  }

  @Test
  void aClosedSwarmRefusesWork() {
    Swarm swarm = Swarm.builder().open(ENGINE);
    swarm.close();
    swarm.close();
    assertThatIllegalStateException().isThrownBy(swarm::step).withMessage("the swarm is closed");
  }

  private static void refused(String message, Runnable call) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
  }

  private static float[] star(Random random, int vertices, double inner, double outer) {
    float[] xy = new float[2 * vertices];
    for (int i = 0; i < vertices; i++) {
      double distance = inner + (outer - inner) * random.nextDouble();
      xy[2 * i] = (float) (distance * Math.cos(2 * Math.PI * i / vertices));
      xy[2 * i + 1] = (float) (distance * Math.sin(2 * Math.PI * i / vertices));
    }
    return xy;
  }

  private static double clearance(float[] xy, float[] outline) {
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < xy.length; i += 2) {
      for (int a = 0; a < outline.length; a += 2) {
        int b = (a + 2) % outline.length;
        double distance =
            Line2D.ptSegDist(
                outline[a], outline[a + 1], outline[b], outline[b + 1], xy[i], xy[i + 1]);
        least = Math.min(least, distance);
      }
    }
    return least;
  }

  private static double closestPair(float[] xy) {
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < xy.length; i += 2) {
      for (int j = 0; j < i; j += 2) {
        least = Math.min(least, Math.hypot(xy[i] - xy[j], xy[i + 1] - xy[j + 1]));
      }
    }
    return least;
  }
}
