package dev.manyplay.cli.swarm;

import dev.manyplay.cli.swarm.Scene.Agent;
import java.util.Collections;
import java.util.Locale;
import java.util.Random;

/** The scenes that need no files. Agents have radius 0.5 and top speed 1.5, on default settings. */
public enum StandardScene {
  /** Rings of agents, each bound for the opposite point. */
  CIRCLE,
  /** Two streams that cross at right angles. */
  CROSSING,
  /** Two groups that swap ends in a closed corridor. */
  CORRIDOR,
  /** Four groups that swap corners between four blocks. */
  BLOCKS,
  /** A square of 0.25 agents to the unit of area, each with a random preferred direction. */
  RANDOM;

  private static final int MOST_AGENTS = 1 << 26;
  private static final float RADIUS = 0.5f;
  private static final float SPEED = 1.5f;

  /** Leaves room to pass between agents that have arrived. */
  private static final float SPACING = 2.5f;

  /** Four times the steps of a straight walk of one unit. */
  private static final double PATIENCE_PER_UNIT = 4 / (SPEED * 0.1);

  /** Builds the scene, which is the same for the same count and seed. */
  public Scene build(int count, long seed) {
    if (count < 0 || count > MOST_AGENTS) {
      throw new IllegalArgumentException(
          "--count must be from 0 to " + MOST_AGENTS + ", not " + count);
    }
    Scene scene = new Scene(name().toLowerCase(Locale.ROOT));
    Random random = new Random(seed);
    switch (this) {
      case CIRCLE -> circle(scene, count, random);
      case CROSSING -> crossing(scene, count, random);
      case CORRIDOR -> corridor(scene, count, random);
      case BLOCKS -> blocks(scene, count, random);
      case RANDOM -> scatter(scene, count, random);
    }
    return scene;
  }

  private static void circle(Scene scene, int count, Random random) {
    int rings = Math.max(1, (int) (Math.sqrt(count) / 10));
    int perRing = (count + rings - 1) / rings;
    double innermost = Math.max(8, perRing * SPACING / (2 * Math.PI));
    for (int i = 0; i < count; i++) {
      int spoke = i / rings;
      double angle = 2 * Math.PI * spoke / perRing;
      double distance = innermost + i % rings * SPACING;
      double x = distance * StrictMath.cos(angle);
      double y = distance * StrictMath.sin(angle);
      send(scene, x, y, -x, -y, random);
    }
  }

  private static void crossing(Scene scene, int count, Random random) {
    int files = Math.max(1, (int) Math.sqrt(count / 4.0));
    int ranks = count / 2 / files + 1;
    double trip = (files + ranks + 4) * SPACING;
    for (int i = 0; i < count; i++) {
      int rank = i / 2 / files;
      double across = (i / 2 % files - (files - 1) / 2.0) * SPACING;
      double along = -(files / 2.0 + 2 + rank) * SPACING;
      if (i % 2 == 0) {
        send(scene, along, across, along + trip, across, random);
      } else {
        send(scene, across, along, across, along + trip, random);
      }
    }
  }

  private static void corridor(Scene scene, int count, Random random) {
    int files = Math.max(2, (int) Math.sqrt(count / 8.0));
    int ranks = count / 2 / files + 1;
    double trip = (ranks + 7) * SPACING;
    for (int i = 0; i < count; i++) {
      int rank = i / 2 / files;
      int side = i % 2 == 0 ? -1 : 1;
      double y = (i / 2 % files - (files - 1) / 2.0) * SPACING;
      double x = side * (4 + rank) * SPACING;
      send(scene, x, y, x - side * trip, y, random);
    }
    float end = (ranks + 6) * SPACING;
    float wall = (files + 1) * SPACING / 2;
    scene.addOutline(true, -end, -wall, end, -wall, end, wall, -end, wall);
  }

  private static void blocks(Scene scene, int count, Random random) {
    int files = (int) Math.ceil(Math.sqrt(count / 4.0));
    float near = Math.max(3, files * SPACING / 3);
    float far = near + Math.max(6, files * SPACING);
    for (int i = 0; i < count; i++) {
      int rank = i / 4 / files;
      double x = (i % 2 == 0 ? 1 : -1) * (far + (2 + i / 4 % files) * SPACING);
      double y = (i % 4 < 2 ? 1 : -1) * (far + (2 + rank) * SPACING);
      send(scene, x, y, -x, -y, random);
    }
    for (int x = -1; x <= 1; x += 2) {
      for (int y = -1; y <= 1; y += 2) {
        scene.addOutline(
            false, x * near, y * near, x * far, y * near, x * far, y * far, x * near, y * far);
      }
    }
  }

  /** One agent in each square of side 2, clear of the others, listed in no spatial order. */
  private static void scatter(Scene scene, int count, Random random) {
    int files = (int) Math.ceil(Math.sqrt(count));
    for (int i = 0; i < count; i++) {
      int rank = i / files;
      float x = 2 * (i % files) - files + random.nextFloat();
      float y = 2 * rank - files + random.nextFloat();
      double angle = 2 * Math.PI * random.nextDouble();
      float vx = (float) (SPEED * StrictMath.cos(angle));
      float vy = (float) (SPEED * StrictMath.sin(angle));
      scene.agents.add(new Agent(i, x, y, 0, 0, false, vx, vy, RADIUS, SPEED, 0));
    }
    Collections.shuffle(scene.agents, random);
    scene.patience = 100;
  }

  private static void send(Scene scene, double x, double y, double toX, double toY, Random random) {
    float fromX = (float) x + random.nextFloat() / 2 - 0.25f;
    float fromY = (float) y + random.nextFloat() / 2 - 0.25f;
    int id = scene.agents.size();
    scene.agents.add(
        new Agent(id, fromX, fromY, 0, 0, true, (float) toX, (float) toY, RADIUS, SPEED, 0));
    double trip = StrictMath.hypot(toX - x, toY - y);
    scene.patience = Math.max(scene.patience, (int) (trip * PATIENCE_PER_UNIT));
  }
}
