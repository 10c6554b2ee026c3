package dev.manyplay.internal.swarm;

import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.PrefixSum;
import dev.manyplay.internal.schedule.SelfTest;
import dev.manyplay.internal.swarm.kernel.ControllerKernels;
import dev.manyplay.internal.swarm.kernel.ExchangeKernels;
import dev.manyplay.internal.swarm.kernel.FieldKernels;
import dev.manyplay.internal.swarm.kernel.GridKernels;
import dev.manyplay.internal.swarm.kernel.Layout;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.PackedAgent;
import dev.manyplay.internal.swarm.kernel.Layout.Pending;
import dev.manyplay.internal.swarm.kernel.Layout.Probe;
import dev.manyplay.internal.swarm.kernel.Layout.Sample;
import dev.manyplay.internal.swarm.kernel.Layout.TraitEdit;
import dev.manyplay.internal.swarm.kernel.Layout.Wave;
import dev.manyplay.internal.swarm.kernel.Observation;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** One step of a small jam among walls, as plain Java, gives each kernel's sample input. */
final class SwarmSelfTests {
  private static final int AGENTS = 384;
  private static final int SAMPLED_BUCKET = 9;
  private static final SwarmSelfTests RECORDED = new SwarmSelfTests();

  private final Map<SwarmKernel, SelfTest> tests = new EnumMap<>(SwarmKernel.class);

  private SwarmSelfTests() {
    float[] notch = {-6, -6, 0, -6, 3, -6, 3, -1, -1, -3, -7, 2};
    float[] fence = {4, 3, 9, 8};
    World world =
        new World(
            0.25f, 4, 16, 2, 2, List.of(Polygon.of(notch, true), Polygon.of(fence, true)), null);
    AgentStore store = jam();
    float[] motion = store.motion;
    int[] traits = store.traits;
    int[] control = new int[Control.WORDS];
    world.describe(control, AGENTS);
    new Strip(Motion.Y, -8, 11, world.margin).describe(control);
    control[LaunchProof.NONCE] = 12345;
    control[Control.PRIORITIES] = 1;
    control[Control.STANDINGS] = 1;
    int runs = control[Control.BUCKETS] / PrefixSum.RUN + 1;
    int[] counts = new int[runs * PrefixSum.RUN];
    int[] starts = new int[counts.length];
    int[] totals = new int[runs];
    int[] order = new int[AGENTS];
    float[] points = new float[2 * AGENTS];
    int[] bodies = new int[Body.WORDS * AGENTS];
    int[] standings = new int[AGENTS];
    int[] packed = new int[PackedAgent.WORDS * AGENTS];
    sample(SwarmKernel.COUNT, AGENTS, control, motion, counts);
    IntStream.range(0, AGENTS).forEach(lane -> GridKernels.count(lane, control, motion, counts));
    sample(SwarmKernel.TOTALS, runs, control, counts, totals);
    Arrays.setAll(starts, bucket -> bucket == 0 ? 0 : starts[bucket - 1] + counts[bucket - 1]);
    sampleOffsets(control);
    sample(SwarmKernel.PLACE, AGENTS, control, motion, counts, starts, order);
    IntStream.range(0, AGENTS)
        .forEach(lane -> GridKernels.place(lane, control, motion, counts, starts, order));
    sample(
        SwarmKernel.GATHER,
        AGENTS,
        control,
        starts,
        order,
        motion,
        traits,
        points,
        bodies,
        standings);
    IntStream.range(0, AGENTS)
        .forEach(
            lane ->
                GridKernels.gather(
                    lane, control, starts, order, motion, traits, points, bodies, standings));
    NavigationGraph graph =
        new NavigationGraph(NavigationArea.of(-12, -12, 12, 12, 1, 0.4f), world.walls);
    int[] fields = sampleFields(control, graph);
    int[] routes = IntStream.range(0, AGENTS).map(slot -> slot % 3 - 1).toArray();
    sample(
        SwarmKernel.NAVIGATE,
        AGENTS,
        control,
        starts,
        order,
        traits,
        routes,
        fields,
        world.walls,
        points,
        bodies);
    for (SwarmKernel kernel :
        List.of(SwarmKernel.STEER_UNRANKED, SwarmKernel.STEER, SwarmKernel.STEER_AMONG_WALLS)) {
      sample(kernel, AGENTS, control, starts, points, bodies, standings, world.walls, motion);
    }
    sampleController(control, starts, points, bodies, standings, world.walls, motion);
    control[Control.PAIR] = Motion.VX;
    Layout.putReal(control, Control.PROBE_REACH, 9);
    sample(SwarmKernel.SELECT, AGENTS, control, motion, points);
    sample(SwarmKernel.COPY, AGENTS, control, motion, points);
    sample(SwarmKernel.EDIT, 3, control, IntStream.range(0, 3 * TraitEdit.WORDS).toArray(), traits);
    sample(
        SwarmKernel.PROBE,
        AGENTS,
        control,
        starts,
        order,
        points,
        bodies,
        motion,
        new int[AGENTS * Probe.WORDS]);
    sample(SwarmKernel.PACK, AGENTS, control, motion, packed);
    IntStream.range(0, AGENTS).forEach(lane -> ExchangeKernels.pack(lane, control, motion, packed));
    sample(SwarmKernel.UNPACK, control[Control.PACKED], control, packed, new float[motion.length]);
  }

  static SelfTest of(SwarmKernel kernel) {
    return Objects.requireNonNull(RECORDED.tests.get(kernel));
  }

  /** Arbitrary values and totals, and enough of them to reach the last level. */
  private void sampleOffsets(int[] control) {
    int values = (1 << 16) + 2 * PrefixSum.RUN;
    Random random = new Random(3);
    Object[] buffers = new Object[PrefixSum.LEVELS + 3];
    buffers[0] = control;
    for (int level = 0; level <= PrefixSum.LEVELS; level++) {
      buffers[1 + level] = random.ints(PrefixSum.totalsOf(level, values) + 1, 1, 99).toArray();
    }
    buffers[buffers.length - 1] = new int[values];
    sample(SwarmKernel.OFFSETS, values / PrefixSum.RUN, buffers);
  }

  /** Samples a part of the agents, with arbitrary outputs of the network. */
  private void sampleController(
      int[] control,
      int[] starts,
      float[] points,
      int[] bodies,
      int[] standings,
      int[] walls,
      float[] motion) {
    int rows = AGENTS / 4;
    control[Control.ROWS] = rows;
    control[Control.SHIELDED] = 1;
    Random random = new Random(2);
    short[] outputs = new short[rows * Observation.ROW_OUTPUTS];
    for (int i = 0; i < outputs.length; i++) {
      outputs[i] = (short) (random.nextInt() >> 25);
    }
    for (boolean walled : new boolean[] {true, false}) {
      int[] pending = new int[rows * Pending.words(walled)];
      byte[] inputs = new byte[rows * Observation.INPUTS];
      SwarmKernel observe = walled ? SwarmKernel.OBSERVE_AMONG_WALLS : SwarmKernel.OBSERVE;
      sample(observe, rows, control, starts, points, bodies, standings, walls, pending, inputs);
      ControllerKernels work = new ControllerKernels(walled);
      for (int row = 0; row < rows; row++) {
        ControllerKernels.observe(
            row, work, control, starts, points, bodies, standings, walls, pending, inputs);
      }
      SwarmKernel act = walled ? SwarmKernel.ACT_AMONG_WALLS : SwarmKernel.ACT;
      sample(act, rows, control, starts, points, bodies, walls, pending, inputs, outputs, motion);
      if (!walled) {
        sample(
            SwarmKernel.LABEL,
            rows,
            control,
            starts,
            points,
            bodies,
            pending,
            inputs,
            outputs,
            new int[AGENTS * Sample.WORDS]);
      }
    }
  }

  /** Computes two flow fields, and samples their start and a bucket halfway. */
  private int[] sampleFields(int[] control, NavigationGraph graph) {
    graph.area.describe(control);
    int cells = graph.area.cells();
    int[] waves = new int[2 * Wave.WORDS];
    for (int wave = 0; wave < 2; wave++) {
      waves[wave * Wave.WORDS + Wave.FIELD] = 1 - wave;
      waves[wave * Wave.WORDS + Wave.SOURCE] = graph.sourceOf(1, 8 * wave - 8);
      waves[wave * Wave.WORDS + Wave.SIZES] = 1;
    }
    int[] queues = new int[2 * Wave.QUEUES * cells];
    int[] fields = new int[2 * cells];
    Arrays.fill(fields, -1);
    sample(SwarmKernel.CLEAR, fields.length, control, waves, queues, fields);
    for (int lane = 0; lane < fields.length; lane++) {
      FieldKernels.clear(lane, control, waves, queues, fields);
    }
    for (int bucket = 0; bucket < 3 * SAMPLED_BUCKET; bucket++) {
      if (bucket == SAMPLED_BUCKET) {
        sample(SwarmKernel.SPREAD, 2 * Wave.LANES, control, graph.links, waves, queues, fields);
      }
      for (int lane = 0; lane < 2 * Wave.LANES; lane++) {
        FieldKernels.spread(lane, control, graph.links, waves, queues, fields);
      }
    }
    return fields;
  }

  /** The last queue may or may not hold the cells that went on to enter the one before it. */
  private static void normalizeQueues(int[] waves, int[] queues) {
    int cells = queues.length / (2 * Wave.QUEUES);
    for (int wave = 0; wave < 2; wave++) {
      int next = (wave * Wave.QUEUES + (SAMPLED_BUCKET + 1) % Wave.QUEUES) * cells;
      int last = (wave * Wave.QUEUES + (SAMPLED_BUCKET + 2) % Wave.QUEUES) * cells;
      Arrays.sort(queues, next, next + cells);
      Arrays.fill(queues, last, last + cells, 0);
      waves[wave * Wave.WORDS + Wave.SIZES + (SAMPLED_BUCKET + 2) % Wave.SIZE_WORDS] = 0;
    }
  }

  /** Half of the agents stand on a lattice, where distances tie and some agents coincide. */
  private static AgentStore jam() {
    Random random = new Random(1);
    AgentStore store = new AgentStore();
    for (int i = 0; i < AGENTS; i++) {
      boolean lattice = i % 2 == 0;
      float x = lattice ? random.nextInt(20) - 10 : 30 * random.nextFloat() - 15;
      float y = lattice ? random.nextInt(20) - 10 : 30 * random.nextFloat() - 15;
      int slot = store.add(i * 0x9E3779B9, x, y, 0.2f + random.nextFloat() / 2, 1.5f);
      if (!lattice) {
        store.setMotion(slot, Motion.VX, 2 * random.nextFloat() - 1, 2 * random.nextFloat() - 1);
      }
      store.setPriority(slot, i % 11 == 0 ? 1 : 0);
      store.setAim(slot, i % 3 != 0, i % 5 == 0 ? x : 2 * random.nextFloat(), i % 5 == 0 ? y : -1);
    }
    return store;
  }

  private void sample(SwarmKernel kernel, int lanes, Object... buffers) {
    List<Object> copies = List.of(SelfTest.copyOf(buffers));
    tests.put(
        kernel,
        new SelfTest(
            "swarm's " + kernel, lanes, lanes, copies, results -> normalize(kernel, results)));
  }

  /** Sorts what lanes write in whatever order they reach an atomic counter. */
  private static void normalize(SwarmKernel kernel, Object[] buffers) {
    int[] control = (int[]) buffers[0];
    if (kernel == SwarmKernel.PLACE) {
      int[] starts = (int[]) buffers[3];
      int[] order = (int[]) buffers[4];
      for (int i = 0; i + 1 < starts.length; i++) {
        if (starts[i] >= 0 && starts[i] < starts[i + 1] && starts[i + 1] <= order.length) {
          Arrays.sort(order, starts[i], starts[i + 1]);
        }
      }
    } else if (kernel == SwarmKernel.SPREAD) {
      normalizeQueues((int[]) buffers[2], (int[]) buffers[3]);
    } else if (kernel == SwarmKernel.PACK) {
      sortBySlot((int[]) buffers[2], control[Control.PACKED], PackedAgent.WORDS);
    } else if (kernel == SwarmKernel.PROBE) {
      sortBySlot((int[]) buffers[6], control[Control.PROBED], Probe.WORDS);
    }
  }

  private static void sortBySlot(int[] records, int count, int words) {
    int[] sorted =
        IntStream.range(0, Math.min(count, AGENTS))
            .mapToObj(i -> Arrays.copyOfRange(records, i * words, (i + 1) * words))
            .sorted(Comparator.comparingInt(agent -> agent[0]))
            .flatMapToInt(Arrays::stream)
            .toArray();
    System.arraycopy(sorted, 0, records, 0, sorted.length);
  }
}
