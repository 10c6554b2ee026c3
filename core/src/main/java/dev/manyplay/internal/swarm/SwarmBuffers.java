package dev.manyplay.internal.swarm;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.PrefixSum;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.PackedAgent;
import dev.manyplay.internal.swarm.kernel.Layout.TraitEdit;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A swarm's buffers on one device, and the launches that use them. Each has room for the whole
 * crowd, so no migration can overflow one.
 */
final class SwarmBuffers {
  /** What the next run sends. Its counters stay zero. */
  final int[] control = new int[Control.WORDS];

  final CommandList commands;
  final int motion;
  final int traits;

  /** Each bucket's first place in grid order. */
  final int starts;

  final int points;
  final int standings;
  final int bodies;
  final int walls;
  final @Nullable FlowFields flow;
  final @Nullable DeviceStudent student;

  /** Holds the packed agents that come in, and then those that go out. */
  final int packed;

  private final Map<SwarmKernel, Integer> handles = new EnumMap<>(SwarmKernel.class);
  private final boolean shared;
  private final boolean walled;
  private final boolean studentSteers;
  private final int edits;
  private final int order;

  /** The buckets' counts, and then each level of their totals. */
  private final int[] levels = new int[1 + PrefixSum.LEVELS];

  private SwarmKernel steering = SwarmKernel.STEER;

  /** Allocates until the device's group is closed, and queues the contents that never change. */
  SwarmBuffers(Device device, World world, @Nullable Routes routes, int capacity, boolean shared) {
    this.shared = shared;
    walled = world.walled;
    commands = new CommandList(device, device.allocate(Kind.INT, Control.WORDS), control);
    if (routes != null) {
      routes.graph.area.describe(control);
    }
    flow = routes == null ? null : new FlowFields(device, commands, routes, capacity);
    edits =
        device.allocate(
            Kind.INT, Math.min(capacity, TraitJournal.mostForAStep(capacity)) * TraitEdit.WORDS);
    bodies = device.allocate(Kind.INT, capacity * Body.WORDS);
    standings = device.allocate(Kind.INT, capacity);
    traits = device.allocate(Kind.INT, capacity * Traits.WORDS);
    motion = device.allocate(Kind.FLOAT, capacity * Motion.WORDS);
    points = device.allocate(Kind.FLOAT, capacity * 2);
    order = device.allocate(Kind.INT, capacity);
    packed = device.allocate(Kind.INT, shared ? capacity * PackedAgent.WORDS : 1);
    walls = device.allocate(Kind.INT, world.walls.length);
    int counts = runsOf(World.bucketsFor(capacity) + 1) * PrefixSum.RUN;
    starts = device.allocate(Kind.INT, counts);
    Arrays.setAll(
        levels, level -> device.allocate(Kind.INT, PrefixSum.totalsOf(level, counts) + 1));
    studentSteers = world.steeringStudent() != null;
    student =
        world.student == null
            ? null
            : new DeviceStudent(device, this, world.student.network, walled, capacity);
    commands.write(walls, 0, world.walls, 0, world.walls.length);
    commands.write(levels[0], 0, new int[counts], 0, counts);
  }

  /** Chooses the least steering that suits the agents. */
  void suit(AgentStore store) {
    boolean ranked = walled || student != null || store.hadGoals() || store.hadPriorities();
    steering =
        walled
            ? SwarmKernel.STEER_AMONG_WALLS
            : ranked ? SwarmKernel.STEER : SwarmKernel.STEER_UNRANKED;
    control[Control.STANDINGS] = ranked ? 1 : 0;
    control[Control.PRIORITIES] = store.hadPriorities() ? 1 : 0;
  }

  /** Looks up the kernels, whose handles last for one turn. The first call builds them. */
  void bind(Device device) {
    for (SwarmKernel kernel :
        shared
            ? EnumSet.of(SwarmKernel.UNPACK, SwarmKernel.PACK)
            : EnumSet.of(SwarmKernel.SELECT, SwarmKernel.COPY)) {
      handles.put(kernel, kernel.on(device));
    }
    for (SwarmKernel kernel : EnumSet.range(SwarmKernel.EDIT, SwarmKernel.GATHER)) {
      handles.put(kernel, kernel.on(device));
    }
    SwarmKernel moving = student != null && studentSteers ? student.act : steering;
    handles.put(moving, moving.on(device));
    if (student != null) {
      handles.put(student.observe, student.observe.on(device));
    }
    if (flow != null) {
      handles.put(SwarmKernel.NAVIGATE, SwarmKernel.NAVIGATE.on(device));
    }
  }

  void launch(SwarmKernel kernel, int lanes, int... buffers) {
    commands.launch(Objects.requireNonNull(handles.get(kernel)), lanes, buffers);
  }

  /** Queues the sort of the first slots, of which so many at most are present, and their wishes. */
  void sort(int slots, int present) {
    launch(SwarmKernel.COUNT, slots, motion, levels[0]);
    prefixSum(control[Control.BUCKETS] + 1);
    launch(SwarmKernel.PLACE, slots, motion, levels[0], starts, order);
    launch(SwarmKernel.GATHER, present, starts, order, motion, traits, points, bodies, standings);
    if (flow != null) {
      launch(
          SwarmKernel.NAVIGATE,
          present,
          starts,
          order,
          traits,
          flow.fieldsOfSlots,
          flow.fields,
          walls,
          points,
          bodies);
    }
  }

  void edit(TraitJournal.Batch batch) {
    commands.write(edits, 0, batch.edits, 0, batch.size * TraitEdit.WORDS);
    launch(SwarmKernel.EDIT, batch.size, edits, traits);
  }

  void probe(int places, int probes) {
    launch(SwarmKernel.PROBE, places, starts, order, points, bodies, motion, probes);
  }

  /** Returns the most agents that one launch can steer. */
  int mostLanes() {
    return student == null ? Integer.MAX_VALUE : student.rows;
  }

  void steer(int lanes) {
    if (student != null && studentSteers) {
      student.propose(lanes);
      student.act(lanes);
    } else {
      launch(steering, lanes, starts, points, bodies, standings, walls, motion);
    }
  }

  private void prefixSum(int length) {
    for (int level = 1; level <= PrefixSum.LEVELS; level++) {
      launch(
          SwarmKernel.TOTALS, PrefixSum.totalsOf(level, length), levels[level - 1], levels[level]);
    }
    launch(
        SwarmKernel.OFFSETS,
        runsOf(length),
        levels[0],
        levels[1],
        levels[2],
        levels[3],
        levels[4],
        starts);
  }

  private static int runsOf(int length) {
    return (length + PrefixSum.RUN - 1) / PrefixSum.RUN;
  }
}
