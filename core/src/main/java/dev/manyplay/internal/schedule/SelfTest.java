package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.PrimitiveArrays;
import dev.manyplay.internal.ir.JvmKernel;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * A sample launch, after which a newly built kernel must leave every buffer as the JVM does. A lane
 * that throws on the JVM must stop on the device.
 *
 * @param leastLanes how many lanes run however slow the JVM is; the rest must not delay the work
 * @param buffers a primitive array for each of the kernel's buffers; only copies are changed
 * @param normalize removes from the resulting buffers what may rightly differ, such as the order in
 *     which lanes reached an atomic counter
 */
public record SelfTest(
    String name, int lanes, int leastLanes, List<Object> buffers, Consumer<Object[]> normalize) {
  private static final long REFERENCE_NANOS = 25_000_000;

  /** Runs every lane, and compares every element. */
  public SelfTest(String name, int lanes, Object... buffers) {
    this(name, lanes, lanes, List.of(buffers), results -> {});
  }

  void run(Device device, int kernel, JvmKernel reference) {
    Object[] expected = copyBuffers();
    int ran = runOnJvm(reference, expected);
    Object[] found = copyBuffers();
    List<Integer> handles = new ArrayList<>();
    List<Command> commands = new ArrayList<>();
    List<Command> reads = new ArrayList<>();
    for (Object array : found) {
      int length = Array.getLength(array);
      int handle = device.allocate(PrimitiveArrays.kindOf(array), length);
      handles.add(handle);
      commands.add(new Command.Write(handle, 0, array, 0, length));
      reads.add(new Command.Read(handle, 0, array, 0, length));
    }
    commands.add(new Command.Launch(kernel, ran, handles));
    commands.addAll(reads);
    device.execute(commands);
    handles.forEach(device::free);
    normalize.accept(expected);
    normalize.accept(found);
    if (!Arrays.deepEquals(expected, found)) {
      throw DeviceException.wrongAnswer(
          "the " + name + " kernel failed its self-test: its results differ from the JVM's");
    }
  }

  /** Returns how many lanes it had time for. */
  private int runOnJvm(JvmKernel reference, Object[] arrays) {
    JvmKernel.Runner runner = reference.newRunner();
    long start = 0;
    int lane = 0;
    for (;
        lane < lanes && (lane < leastLanes || System.nanoTime() - start < REFERENCE_NANOS);
        lane++) {
      try {
        runner.run(lane, lane + 1, arrays);
      } catch (VirtualMachineError | LinkageError e) {
        throw e;
      } catch (Throwable thrownByLane) {
        if (reference.faultFlag() >= 0) {
          ((int[]) arrays[reference.faultFlag()])[0] = 1;
        }
      }
      // The first lane also pays for loading classes.
      start = lane == 0 ? System.nanoTime() : start;
    }
    return lane;
  }

  private Object[] copyBuffers() {
    return copyOf(buffers.toArray());
  }

  /** Returns a copy of each primitive array. */
  public static Object[] copyOf(Object[] arrays) {
    Object[] copies = arrays.clone();
    for (int i = 0; i < copies.length; i++) {
      int length = Array.getLength(copies[i]);
      copies[i] = Array.newInstance(copies[i].getClass().getComponentType(), length);
      System.arraycopy(arrays[i], 0, copies[i], 0, length);
    }
    return copies;
  }
}
