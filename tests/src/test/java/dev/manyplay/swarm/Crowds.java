package dev.manyplay.swarm;

import dev.manyplay.Engine;
import dev.manyplay.EngineFactory;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Engines and scenes that the swarm's tests share. */
final class Crowds {
  static final int JAM_AGENTS = 400;

  private Crowds() {}

  static Engine engine(List<? extends Adapter> devices) {
    return engine(devices, new Policy());
  }

  static Engine engine(List<? extends Adapter> devices, Policy policy) {
    return EngineFactory.of(
        new EngineCore(Engines.scheduler(policy, devices, TestDevices.jvm()), 1));
  }

  static Engine jvm() {
    return engine(List.of(TestDevices.jvm()));
  }

  /**
   * Opens a crowd that never gets through: all press towards points near a notched pillar. They
   * start on a lattice, where distances tie. The seed only orders the calls that add them.
   */
  static Swarm jam(Engine engine, long orderSeed) {
    return jam(Swarm.builder(), engine, orderSeed);
  }

  static Swarm jam(Swarm.Builder builder, Engine engine, long orderSeed) {
    Swarm swarm =
        builder
            .obstacle(-2, -2, 2, -2, 2, 2, 0, 0.5f, -2, 2)
            .obstacle(6, -9, 9, 4)
            .enclosure(-30, -20, 30, -20, 30, 20, -30, 20)
            .open(engine);
    List<Integer> order = new ArrayList<>(IntStream.range(0, JAM_AGENTS).boxed().toList());
    Collections.shuffle(order, new Random(orderSeed));
    for (int i : order) {
      int id = 7 * i - 1000;
      int rank = i / 20;
      float x = 2.5f * (i % 20) - 23.75f;
      float y = 1.5f * rank - 14.25f;
      swarm.add(id, x, y, 0.4f + i % 3 * 0.1f, 1 + i % 4 * 0.5f);
      swarm.setGoal(id, -x / 4, -y / 4);
      swarm.setPriority(id, i % 50 == 0 ? 1 : 0);
    }
    return swarm;
  }

  static float[] positions(Swarm swarm) {
    float[] xy = new float[2 * swarm.size()];
    swarm.positions(xy);
    return xy;
  }

  /** Plays a game's loop with every kind of edit, and returns a hash of all its frames. */
  static long gameLoop(Swarm swarm, int frames) {
    Random random = new Random(5);
    List<Integer> ids = new ArrayList<>();
    long hash = 0;
    int nextId = 100_000;
    for (int frame = 0; frame < frames; frame++) {
      // One frame adds enough to outgrow the devices' buffers.
      for (int i = frame == 6 ? 1100 : frame % 3 == 0 ? 5 : 0; i > 0; i--) {
        ids.add(nextId);
        swarm.add(nextId++, 50 * random.nextFloat() - 25, 30 * random.nextFloat() - 15, 0.2f, 2);
      }
      int id = ids.get(random.nextInt(ids.size()));
      switch (frame % 7) {
        case 0 -> swarm.setGoal(id, 20, 0);
        case 1 -> swarm.setPreferredVelocity(id, -1, 1);
        case 2 -> swarm.setPosition(id, 25, -18);
        case 3 -> swarm.setVelocity(id, 1, 0);
        case 4 -> swarm.setTopSpeed(id, 0.1f);
        case 5 -> swarm.remove(ids.remove(frame % 2 == 0 ? 0 : ids.size() - 1));
        default -> {}
      }
      swarm.step(1 + frame % 2);
      hash = 31 * hash + (frame % 4 == 0 ? 0 : swarm.checksum());
    }
    return hash;
  }
}
