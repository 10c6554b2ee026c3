package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Engine;
import java.awt.geom.Line2D;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class WallsHoldTest {
  private static final Engine ENGINE = Crowds.jvm();

  @AfterAll
  static void closeEngine() {
    ENGINE.close();
  }

  /** Sizes, places, speeds and times span what a swarm accepts. */
  @Test
  void noCentreEverReachesAWall() {
    int moves = 0;
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      double size = Math.pow(10, random.nextInt(11) - 3);
      double centre = seed % 2 == 0 ? 0 : Math.min(9e8, size * Math.pow(10, random.nextInt(5)));
      float timeStep = (float) Math.pow(10, random.nextInt(5) - 2);
      float[] pen = ring(random, centre, size, seed % 5 == 0 ? 100 : 3 + random.nextInt(12));
      float[] post = ring(random, centre, size / 8, 2 + random.nextInt(4));
      Swarm.Builder builder =
          Swarm.builder().timeStep(timeStep).obstacleHorizon(timeStep * (1 + seed % 3 * 4));
      builder.neighbourDistance((float) Math.min(1e6, size)).enclosure(pen).obstacle(post);
      try (Swarm swarm = builder.open(ENGINE)) {
        for (int id = 0; id < 6; id++) {
          float radius = id % 2 == 0 ? 0 : (float) Math.min(1e6, size * random.nextDouble() / 8);
          float speed = (float) Math.min(1e6, size / timeStep * Math.pow(10, id % 5 - 1));
          float x = (float) (centre + size / 4 * Math.cos(id));
          float y = (float) (centre + size / 4 * Math.sin(id));
          swarm.add(id, x, y, radius, speed);
          if (id < 2) {
            swarm.setGoal(id, id == 0 ? post[0] : pen[0], id == 0 ? post[1] : pen[1]);
          } else {
            float vx = speed * (2 * random.nextFloat() - 1);
            swarm.setPreferredVelocity(id, vx, speed * (2 * random.nextFloat() - 1));
          }
        }
        float[] before = Crowds.positions(swarm);
        for (int step = 0; step < 25; step++) {
          swarm.step();
          float[] after = Crowds.positions(swarm);
          for (int at = 0; at < after.length; at += 2) {
            float[] move = {before[at], before[at + 1], after[at], after[at + 1]};
            assertThat(touches(move, pen) || touches(move, post))
                .as("seed %d, step %d, agent %d", seed, step, at / 2)
                .isFalse();
            moves += move[0] != move[2] ? 1 : 0;
          }
          before = after;
        }
      }
    }
    assertThat(moves).as("steps on which an agent moved").isGreaterThan(10_000);
  }

  @Test
  void aFastAgentKeepsItsRadiusFromAPenOfManySides() {
    float[] pen = new float[512];
    for (int i = 0; i < 256; i++) {
      pen[2 * i] = (float) (20 * Math.cos(i * Math.PI / 128));
      pen[2 * i + 1] = (float) (20 * Math.sin(i * Math.PI / 128));
    }
    try (Swarm swarm =
        Swarm.builder().timeStep(0.5f).obstacleHorizon(0.5f).enclosure(pen).open(ENGINE)) {
      swarm.add(0, 5, 0, 0.5f, 100);
      swarm.setGoal(0, -1000, 0);
      for (int step = 0; step < 20; step++) {
        swarm.step();
        float[] xy = Crowds.positions(swarm);
        assertThat(Math.hypot(xy[0], xy[1])).isLessThan(19.51);
      }
      assertThat(Crowds.positions(swarm)[0]).isLessThan(-19);
    }
  }

  @Test
  void farFromTheOriginAnAgentSlidesAlongAWallAndIsWarnedOf() {
    try (Swarm swarm = Swarm.builder().obstacle(99_800, 99_932, 100_200, 100_068).open(ENGINE)) {
      swarm.add(7, 100_000, 100_003, 0.5f, 1.5f);
      swarm.setGoal(7, 100_020, 99_900);
      swarm.step(2000);
      float[] xy = Crowds.positions(swarm);
      assertThat(Line2D.ptSegDist(99_800, 99_932, 100_200, 100_068, xy[0], xy[1]))
          .isBetween(0.49, 0.6);
      assertThat(xy[1] - 100_000).isGreaterThan(0.34f * (xy[0] - 100_000));
      assertThat(xy[0]).isLessThan(99_992);
      assertThat(swarm.warnings()).singleElement().asString().contains("agent 7", "floats");
      swarm.setPosition(7, 1000, 1000);
      assertThat(swarm.warnings()).isEmpty();
    }
  }

  private static float[] ring(Random random, double centre, double size, int vertices) {
    float[] xy = new float[2 * vertices];
    double turn = random.nextInt(3) * random.nextDouble();
    for (int i = 0; i < vertices; i++) {
      double distance = size * (1 - 0.3 * random.nextDouble());
      xy[2 * i] = (float) (centre + distance * Math.cos(turn + 2 * Math.PI * i / vertices));
      xy[2 * i + 1] = (float) (centre + distance * Math.sin(turn + 2 * Math.PI * i / vertices));
    }
    return xy;
  }

  /** Decides in exact arithmetic whether a move shares a point with an outline. */
  private static boolean touches(float[] move, float[] outline) {
    for (int a = 0; a < outline.length; a += 2) {
      int b = (a + 2) % outline.length;
      float[] edge = {outline[a], outline[a + 1], outline[b], outline[b + 1]};
      if (overlap(move, edge, 0)
          && overlap(move, edge, 1)
          && side(edge, move[0], move[1]) * side(edge, move[2], move[3]) <= 0
          && side(move, edge[0], edge[1]) * side(move, edge[2], edge[3]) <= 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean overlap(float[] a, float[] b, int axis) {
    return Math.min(a[axis], a[axis + 2]) <= Math.max(b[axis], b[axis + 2])
        && Math.min(b[axis], b[axis + 2]) <= Math.max(a[axis], a[axis + 2]);
  }

  private static int side(float[] line, float x, float y) {
    return minus(line[2], line[0])
        .multiply(minus(y, line[1]))
        .compareTo(minus(line[3], line[1]).multiply(minus(x, line[0])));
  }

  private static BigDecimal minus(float a, float b) {
    return new BigDecimal(a).subtract(new BigDecimal(b));
  }
}
