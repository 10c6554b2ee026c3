package dev.manyplay.internal.rollout;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What a device must get right before it is given a kernel's work. */
final class SelfTests {
  private static final int LANES_EACH = 12;
  private static final int PER_LANE = 3;
  private static final int BURST = 5;
  private static final int LEAST_LANES = 2;

  /** A slow game is tested on fewer lanes, so as not to delay the first result. */
  private static final long REFERENCE_NANOS = 25_000_000;

  private static final int SUMS = 3;
  private static final int FAN_IN = 5;

  private SelfTests() {}

  /** Plays the batch's first positions. A lane that throws on the JVM must stop on the device. */
  static void play(Snapshot batch, Device device, int kernel) {
    int positions = Math.min(2, batch.positions);
    LaunchShape shape =
        new LaunchShape(0, positions, 0, LANES_EACH * PER_LANE - 1, LANES_EACH, PER_LANE, 1);
    int nonce = device.nonce();
    int[] input = new LaunchInput(batch, shape, nonce, BURST).joined();
    int width = batch.tallyLength();
    long[] expected = new long[shape.lanes() * width];
    int lanes = 0;
    long start = 0;
    while (lanes < shape.lanes()
        && (lanes < LEAST_LANES || System.nanoTime() - start < REFERENCE_NANOS)) {
      RolloutReplay.thrown(batch, lanes++, input, expected);
      // The first lane also pays for loading classes.
      start = lanes == 1 ? System.nanoTime() : start;
    }
    long[] found = run(device, kernel, lanes, input, new long[lanes * width]);
    if (!Arrays.equals(found, 0, found.length, expected, 0, found.length)) {
      throw failed("rollout");
    }
  }

  /** Adds arbitrary tallies, of which one lacks its receipt. */
  static void sum(int players, Device device, int kernel) {
    int width = RolloutKernels.tallyLength(players);
    int[] input = new int[RolloutKernels.HEADER_WORDS];
    int nonce = device.nonce();
    input[RolloutKernels.NONCE] = nonce;
    input[RolloutKernels.FAN_IN] = FAN_IN;
    long[] tallies = new long[SUMS * FAN_IN * width];
    Arrays.setAll(
        tallies,
        i ->
            i % width == RolloutKernels.RECEIPT
                ? RolloutKernels.receipt(nonce, i)
                : RandomStream.mix(i) >>> 8);
    tallies[(FAN_IN + 2) * width + RolloutKernels.RECEIPT] = 0;
    long[] expected = new long[SUMS * width];
    for (int lane = 0; lane < SUMS; lane++) {
      RolloutKernels.sum(lane, new RolloutKernels.Sum(players), input, tallies, expected);
    }
    if (!Arrays.equals(
        expected, run(device, kernel, SUMS, input, tallies, new long[expected.length]))) {
      throw failed("sum");
    }
  }

  /** Launches on copies of the arrays, and returns the last of them as the kernel left it. */
  private static long[] run(Device device, int kernel, int lanes, int[] input, long[]... arrays) {
    List<Integer> buffers = new ArrayList<>(List.of(device.scratch(0, Kind.INT, input.length)));
    List<Command> commands = new ArrayList<>();
    commands.add(new Command.Write(buffers.get(0), 0, input, 0, input.length));
    for (long[] array : arrays) {
      int buffer = device.scratch(buffers.size() - 1, Kind.LONG, array.length);
      buffers.add(buffer);
      commands.add(new Command.Write(buffer, 0, array, 0, array.length));
    }
    long[] last = new long[arrays[arrays.length - 1].length];
    commands.add(new Command.Launch(kernel, lanes, List.copyOf(buffers)));
    commands.add(new Command.Read(buffers.get(arrays.length), 0, last, 0, last.length));
    device.execute(commands);
    return last;
  }

  private static DeviceException failed(String kernel) {
    return DeviceException.wrongAnswer(
        "the " + kernel + " kernel failed its self-test: its results differ from the JVM's");
  }
}
