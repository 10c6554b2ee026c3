package dev.manyplay.internal.swarm;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.LaunchLog;
import dev.manyplay.internal.kernel.PrefixSum;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.GridKernels;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Parcel;
import dev.manyplay.internal.swarm.kernel.ParcelKernels;
import dev.manyplay.internal.swarm.kernel.SteeringKernel;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The self-test of each stage: one step of a small jam among walls, as plain Java, gives every
 * kernel's input and the output that a device must match.
 */
final class StageTests {
  private static final int AGENTS = 384;
  private static final StageTests RECORDED = new StageTests();

  private record Case(int lanes, List<Object> before, List<Object> after) {}

  private final Map<Stage, Case> cases = new EnumMap<>(Stage.class);

  private StageTests() {
    float[] notch = {-6, -6, 0, -6, 3, -6, 3, -1, -1, -3, -7, 2};
    float[] fence = {4, 3, 9, 8};
    World world =
        new World(0.25f, 4, 16, 2, 2, List.of(Polygon.of(notch, true), Polygon.of(fence, true)));
    Roster roster = jam();
    float[] motion = roster.motion;
    int[] traits = roster.traits;
    int[] control = new int[Control.WORDS];
    world.describe(control, AGENTS);
    new Strip(Motion.Y, -8, 11, world.margin).describe(control);
    control[LaunchLog.NONCE] = 12345;
    int runs = control[Control.BUCKETS] / PrefixSum.RUN + 1;
    int[] counts = new int[runs * PrefixSum.RUN];
    int[] starts = new int[counts.length];
    int[] totals = new int[runs];
    int[] order = new int[AGENTS];
    float[] points = new float[2 * AGENTS];
    int[] bodies = new int[Body.WORDS * AGENTS];
    int[] parcels = new int[Parcel.WORDS * AGENTS];

    record(
        Stage.COUNT,
        AGENTS,
        List.of(control, motion, counts),
        lane -> GridKernels.count(lane, control, motion, counts));
    record(
        Stage.TOTALS,
        runs,
        List.of(control, counts, totals),
        lane -> PrefixSum.totals(lane, control, counts, totals));
    int[] offsets = IntStream.range(0, runs).map(i -> Arrays.stream(totals, 0, i).sum()).toArray();
    record(
        Stage.OFFSETS,
        runs,
        List.of(control, counts, offsets, starts),
        lane -> PrefixSum.offsets(lane, control, counts, offsets, starts));
    record(
        Stage.PLACE,
        AGENTS,
        List.of(control, motion, counts, starts, order),
        lane -> GridKernels.place(lane, control, motion, counts, starts, order));
    record(
        Stage.GATHER,
        AGENTS,
        List.of(control, starts, order, motion, traits, points, bodies),
        lane -> GridKernels.gather(lane, control, starts, order, motion, traits, points, bodies));
    for (Stage stage : List.of(Stage.STEER, Stage.STEER_AMONG_WALLS)) {
      SteeringKernel.Workspace work = new SteeringKernel.Workspace(stage != Stage.STEER);
      int[] walls = world.walls;
      record(
          stage,
          AGENTS,
          List.of(control, starts, points, bodies, walls, motion),
          lane -> SteeringKernel.steer(lane, work, control, starts, points, bodies, walls, motion));
    }
    record(
        Stage.PACK,
        AGENTS,
        List.of(control, motion, parcels),
        lane -> ParcelKernels.pack(lane, control, motion, parcels));
    float[] received = new float[motion.length];
    record(
        Stage.UNPACK,
        control[Control.PARCELS],
        List.of(control, parcels, received),
        lane -> ParcelKernels.unpack(lane, control, parcels, received));
  }

  /** Throws a {@link DeviceException} unless the kernel leaves what the JVM left. */
  static void run(Stage stage, Device device, int kernel) {
    Case expected = Objects.requireNonNull(RECORDED.cases.get(stage));
    List<Object> actual = copy(expected.before);
    List<Integer> buffers = new ArrayList<>();
    List<Command> commands = new ArrayList<>();
    List<Command> reads = new ArrayList<>();
    for (Object array : actual) {
      int length = Array.getLength(array);
      int buffer = device.allocate(array instanceof float[] ? Kind.FLOAT : Kind.INT, length);
      buffers.add(buffer);
      commands.add(new Command.Write(buffer, 0, array, 0, length));
      reads.add(new Command.Read(buffer, 0, array, 0, length));
    }
    commands.add(new Command.Launch(kernel, expected.lanes, buffers));
    commands.addAll(reads);
    device.execute(commands);
    buffers.forEach(device::free);
    if (!Arrays.deepEquals(settle(stage, actual).toArray(), expected.after.toArray())) {
      throw DeviceException.wrongAnswer(
          "the swarm kernel " + stage + " differs from the JVM in its self-test");
    }
  }

  /** Half of the agents stand on a lattice, where distances tie and some agents coincide. */
  private static Roster jam() {
    Random random = new Random(1);
    Roster roster = new Roster();
    for (int i = 0; i < AGENTS; i++) {
      boolean lattice = i % 2 == 0;
      float x = lattice ? random.nextInt(20) - 10 : 30 * random.nextFloat() - 15;
      float y = lattice ? random.nextInt(20) - 10 : 30 * random.nextFloat() - 15;
      int slot = roster.add(i * 0x9E3779B9, x, y, 0.2f + random.nextFloat() / 2, 1.5f);
      if (!lattice) {
        roster.setMotion(slot, Motion.VX, 2 * random.nextFloat() - 1, 2 * random.nextFloat() - 1);
      }
      roster.setAim(slot, i % 3 != 0, i % 5 == 0 ? x : 2 * random.nextFloat(), i % 5 == 0 ? y : -1);
    }
    return roster;
  }

  private void record(Stage stage, int lanes, List<Object> buffers, IntConsumer kernel) {
    List<Object> before = copy(buffers);
    IntStream.range(0, lanes).forEach(kernel);
    cases.put(stage, new Case(lanes, before, settle(stage, copy(buffers))));
  }

  /** Sorts what lanes write in whatever order they reach an atomic counter. */
  private static List<Object> settle(Stage stage, List<Object> buffers) {
    int[] control = (int[]) buffers.get(0);
    if (stage == Stage.PLACE) {
      int[] starts = (int[]) buffers.get(3);
      int[] order = (int[]) buffers.get(4);
      for (int i = 0; i + 1 < starts.length; i++) {
        if (starts[i] >= 0 && starts[i] < starts[i + 1] && starts[i + 1] <= order.length) {
          Arrays.sort(order, starts[i], starts[i + 1]);
        }
      }
    } else if (stage == Stage.PACK) {
      int[] parcels = (int[]) buffers.get(2);
      int[] sorted =
          IntStream.range(0, Math.min(control[Control.PARCELS], AGENTS))
              .mapToObj(i -> Arrays.copyOfRange(parcels, i * Parcel.WORDS, (i + 1) * Parcel.WORDS))
              .sorted(Comparator.comparingInt(parcel -> parcel[Parcel.SLOT]))
              .flatMapToInt(Arrays::stream)
              .toArray();
      System.arraycopy(sorted, 0, parcels, 0, sorted.length);
    }
    return buffers;
  }

  private static List<Object> copy(List<Object> arrays) {
    return arrays.stream()
        .<Object>map(array -> array instanceof float[] f ? f.clone() : ((int[]) array).clone())
        .toList();
  }
}
