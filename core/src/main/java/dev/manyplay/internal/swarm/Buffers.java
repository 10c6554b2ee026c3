package dev.manyplay.internal.swarm;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.PrefixSum;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Parcel;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import java.util.ArrayList;
import java.util.List;

/**
 * A swarm's buffers on one device, and the launches that use them. Each has room for the whole
 * crowd, so no migration can overflow one.
 */
final class Buffers {
  final Chain chain;
  final int motion;
  final int traits;

  /** Holds the parcels that come in, and then those that go out. */
  final int parcels;

  private final Stage steering;
  private final int walls;
  private final int order;
  private final int points;
  private final int bodies;

  /** The levels of the prefix sum. The first are the buckets' counts and starts. */
  private final List<Integer> values = new ArrayList<>();

  private final List<Integer> sums = new ArrayList<>();

  /** Allocates until the device's pin is closed, and queues the contents that never change. */
  Buffers(Device device, World world, int capacity, boolean shared) {
    steering = steering(world);
    chain = new Chain(device.allocate(Kind.INT, Control.WORDS));
    bodies = device.allocate(Kind.INT, capacity * Body.WORDS);
    traits = device.allocate(Kind.INT, capacity * Traits.WORDS);
    motion = device.allocate(Kind.FLOAT, capacity * Motion.WORDS);
    points = device.allocate(Kind.FLOAT, capacity * 2);
    order = device.allocate(Kind.INT, capacity);
    parcels = device.allocate(Kind.INT, shared ? capacity * Parcel.WORDS : 1);
    walls = device.allocate(Kind.INT, world.walls.length);
    int counts = runsOf(World.bucketsFor(capacity) + 1) * PrefixSum.RUN;
    for (int length = counts; ; length = runsOf(length)) {
      values.add(device.allocate(Kind.INT, runsOf(length) * PrefixSum.RUN));
      sums.add(device.allocate(Kind.INT, runsOf(length) * PrefixSum.RUN));
      if (length == 1) {
        break;
      }
    }
    chain.add(new Command.Write(walls, 0, world.walls, 0, world.walls.length));
    chain.add(new Command.Write(values.get(0), 0, new int[counts], 0, counts));
  }

  static List<Stage> stages(World world, boolean shared) {
    List<Stage> stages = new ArrayList<>(shared ? List.of(Stage.PACK, Stage.UNPACK) : List.of());
    stages.addAll(List.of(Stage.COUNT, Stage.TOTALS, Stage.OFFSETS, Stage.PLACE, Stage.GATHER));
    // Last, so that the report names the compiler of the kernel that matters.
    stages.add(steering(world));
    return stages;
  }

  /** Queues the sort of the agents in the first slots, of which at most so many are present. */
  void sort(int slots, int present) {
    chain.launch(Stage.COUNT, slots, motion, values.get(0));
    prefixSum(0, chain.control[Control.BUCKETS] + 1);
    chain.launch(Stage.PLACE, slots, motion, values.get(0), sums.get(0), order);
    chain.launch(Stage.GATHER, present, sums.get(0), order, motion, traits, points, bodies);
  }

  void steer(int lanes) {
    chain.launch(steering, lanes, sums.get(0), points, bodies, walls, motion);
  }

  private void prefixSum(int level, int length) {
    int runs = runsOf(length);
    if (runs > 1) {
      chain.launch(Stage.TOTALS, runs, values.get(level), values.get(level + 1));
      prefixSum(level + 1, runs);
    }
    chain.launch(Stage.OFFSETS, runs, values.get(level), sums.get(level + 1), sums.get(level));
  }

  private static int runsOf(int length) {
    return (length + PrefixSum.RUN - 1) / PrefixSum.RUN;
  }

  private static Stage steering(World world) {
    return world.walled ? Stage.STEER_AMONG_WALLS : Stage.STEER;
  }
}
