package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.compiler.opencl.OpenClTarget;
import dev.manyplay.internal.compiler.optimize.Optimizer;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.HandWritten;
import dev.manyplay.internal.ir.Program;
import java.util.List;

/**
 * Shapes kernels to a device. Nothing here changes a result. System properties named {@code
 * manyplay.opencl.*} override each choice, and are read whenever a kernel is loaded.
 */
public final class KernelTuning {
  private static final int NVIDIA_LOCAL_BYTES = 384;

  /** A multiprocessor holds this many warps at once, if a lane has up to 128 registers. */
  private static final int NVIDIA_SPREAD_WARPS = 16;

  /** Up to this cost even a register-heavy kernel is taken to fit in 128 registers. */
  private static final int SMALL_KERNEL_COST = 4000;

  private static final int GPU_PRIVATE_BYTES = 8 << 10;
  private static final int CPU_PRIVATE_BYTES = 16 << 10;

  /** A CPU runtime keeps the private arrays of a whole group on one thread's stack. */
  private static final int CPU_GROUP = 16;

  /** Drivers keep a little local memory for themselves. */
  private static final int RESERVED_LOCAL_BYTES = 64;

  private KernelTuning() {}

  /** Returns the program to build, or refuses one that would keep the driver for many minutes. */
  static Program optimized(Program lowered) {
    Program program =
        Boolean.getBoolean("manyplay.opencl.unoptimized")
            ? lowered
            : Optimizer.optimize(
                lowered,
                property("inlinedCost", Optimizer.INLINED_COST),
                property("unrolledCost", Optimizer.UNROLLED_COST));
    int cost = Optimizer.cost(program);
    if (cost > Optimizer.MOST_COST) {
      throw new DeviceException(
          DeviceException.Reason.UNSUPPORTED,
          "the kernel has "
              + cost
              + " operations after equal calls are shared, and the limit is "
              + Optimizer.MOST_COST
              + "; call large methods from fewer places, such as one loop");
    }
    return program;
  }

  static OpenClTarget target(OpenClDevice device, Program program) {
    int group = CPU_GROUP;
    if (device.gpu()) {
      group = device.nvidia() && program.privateBytes() <= NVIDIA_LOCAL_BYTES / 2 ? 128 : 64;
    }
    group = Math.max(1, Math.min(property("groupSize", group), device.limits().groupSize()));
    long room = Math.max(0, device.limits().localBytes() - RESERVED_LOCAL_BYTES) / group;
    int local = property("localBytes", device.nvidia() ? NVIDIA_LOCAL_BYTES : 0);
    return new OpenClTarget(
        device.arithmetic().roundedDivision()
            && !Boolean.getBoolean("manyplay.opencl.exactRoutines"),
        device.arithmetic().denormals() && !Boolean.getBoolean("manyplay.opencl.guardDenormals"),
        group,
        (int) Math.min(local, room),
        property("privateBytes", device.gpu() ? GPU_PRIVATE_BYTES : CPU_PRIVATE_BYTES),
        device.gpu(),
        spreadWarps(device) > 0);
  }

  /** Returns the target to try when the driver cannot run groups as large as the first one's. */
  static OpenClTarget narrowed(OpenClTarget target, int largestGroup) {
    return new OpenClTarget(
        target.roundsDivision(),
        target.keepsDenormals(),
        Integer.highestOneBit(largestGroup),
        0,
        target.privateBytesPerLane(),
        target.interleaveScratch(),
        target.spreadsLanes());
  }

  /** Returns the variants of a hand-written program to try in turn. A forced one stands alone. */
  static List<HandWritten> variants(OpenClDevice device, Program program) {
    List<HandWritten> all = program.handWritten();
    String forced = System.getProperty("manyplay.opencl.product", "");
    List<HandWritten> chosen =
        all.stream()
            .filter(one -> forced.isEmpty() ? suits(one, device) : one.name().equals(forced))
            .toList();
    if (chosen.isEmpty()) {
      throw new DeviceException(
          DeviceException.Reason.UNSUPPORTED,
          "manyplay.opencl.product must be one of "
              + all.stream().map(HandWritten::name).toList()
              + ", not "
              + forced);
    }
    return chosen;
  }

  private static boolean suits(HandWritten variant, OpenClDevice device) {
    return switch (variant.suits()) {
      case NVIDIA -> device.nvidia();
      case GPU -> device.gpu();
      case ALL -> true;
    };
  }

  static String options(OpenClTarget target) {
    // Without -w some drivers print their count of warnings on the host's standard error.
    String options = target.roundsDivision() ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
    return (options + " " + System.getProperty("manyplay.opencl.options", "")).strip();
  }

  /** Returns how many lanes fill the device. */
  public static int lanes(OpenClDevice device) {
    int perUnit = 4 * CPU_GROUP;
    if (device.gpu()) {
      // Intel counts each execution unit as a compute unit.
      perUnit = device.vendor() == Vendor.INTEL ? 128 : 2048;
    }
    return device.limits().computeUnits() * Math.max(1, property("lanesPerUnit", perUnit));
  }

  /** Returns the spread of a program whose target spreads its lanes. */
  static WarpSpread spread(OpenClDevice device, Program program) {
    int warps = spreadWarps(device);
    boolean heavy = program.registerHeavy() && Optimizer.cost(program) > SMALL_KERNEL_COST;
    return new WarpSpread(warps, heavy ? (warps + 1) / 2 : warps);
  }

  private static int spreadWarps(OpenClDevice device) {
    return device.limits().computeUnits()
        * property("warpsPerUnit", device.nvidia() ? NVIDIA_SPREAD_WARPS : 0);
  }

  /** Returns the most memory that lanes' large arrays may take; wider launches run in slices. */
  static long scratchBytes(OpenClDevice device) {
    long share = Math.min(device.limits().memoryBytes() / 16, device.limits().bufferBytes());
    long limit = Math.min(share, device.gpu() ? 2L << 30 : 64L << 20);
    return Long.getLong("manyplay.opencl.scratchBytes", limit);
  }

  private static int property(String name, int otherwise) {
    return Integer.getInteger("manyplay.opencl." + name, otherwise);
  }
}
