package dev.manyplay.internal.device.jvm;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.CommandCheck;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Elements;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Buffers are Java arrays, and a launch is shared out over the owner and a pool of threads. */
final class JvmSession implements Session, CommandCheck.Shapes {
  private final Map<Integer, Object> buffers = new HashMap<>();
  private final Map<Integer, Loaded> kernels = new HashMap<>();
  private final int threads;
  private final LanePool pool;
  private int nextHandle;

  JvmSession(int threads) {
    this.threads = threads;
    this.pool = new LanePool(threads);
  }

  @Override
  public int load(KernelImage image) {
    kernels.put(nextHandle, new Loaded(image.jvm(), threads));
    return nextHandle++;
  }

  @Override
  public void unload(int kernel) {
    known(kernels.remove(kernel), kernel);
  }

  @Override
  public int allocate(Kind kind, int length) {
    if (length < 1) {
      throw new IllegalArgumentException("a buffer has at least one element, not " + length);
    }
    try {
      buffers.put(nextHandle, Array.newInstance(kind.type(), length));
    } catch (OutOfMemoryError e) {
      throw new DeviceException(
          DeviceException.Reason.OUT_OF_MEMORY,
          "the Java heap has no room for " + (long) length * kind.bytes() + " bytes",
          e);
    }
    return nextHandle++;
  }

  @Override
  public void free(int buffer) {
    known(buffers.remove(buffer), buffer);
  }

  @Override
  public Timings execute(List<Command> commands) {
    CommandCheck.check(commands, this);
    long kernelNanos = 0;
    long begun = System.nanoTime();
    for (Command command : commands) {
      if (command instanceof Command.Write write) {
        System.arraycopy(
            write.array(), write.from(), buffer(write.buffer()), write.offset(), write.count());
      } else if (command instanceof Command.Read read) {
        System.arraycopy(
            buffer(read.buffer()), read.offset(), read.array(), read.to(), read.count());
      } else if (command instanceof Command.Launch launch) {
        kernelNanos -= System.nanoTime();
        Loaded kernel = known(kernels.get(launch.kernel()), launch.kernel());
        Object[] arrays = new Object[launch.buffers().size()];
        for (int i = 0; i < arrays.length; i++) {
          arrays[i] = buffer(launch.buffers().get(i));
        }
        pool.share(launch.lanes(), (thread, from, to) -> kernel.run(thread, from, to, arrays));
        kernelNanos += System.nanoTime();
      }
    }
    return new Timings(kernelNanos, System.nanoTime() - begun - kernelNanos);
  }

  @Override
  public String compiler(int kernel) {
    return JvmBackend.NAME;
  }

  @Override
  public Kind kind(int buffer) {
    return Elements.kindOf(buffer(buffer));
  }

  @Override
  public int length(int buffer) {
    return Array.getLength(buffer(buffer));
  }

  @Override
  public List<Kind> parameters(int kernel) {
    return known(kernels.get(kernel), kernel).parameters;
  }

  @Override
  public void close() {
    pool.close();
    buffers.clear();
    kernels.clear();
  }

  private Object buffer(int handle) {
    return known(buffers.get(handle), handle);
  }

  private static <T> T known(@Nullable T resource, int handle) {
    if (resource == null) {
      throw new IllegalArgumentException("unknown handle " + handle);
    }
    return resource;
  }

  private static final class Loaded {
    final List<Kind> parameters;
    private final JvmKernel kernel;
    private final JvmKernel.@Nullable Runner[] runners;

    Loaded(JvmKernel kernel, int threads) {
      this.kernel = kernel;
      this.parameters = kernel.parameters();
      this.runners = new JvmKernel.Runner[threads];
    }

    void run(int thread, int from, int to, Object[] arrays) {
      JvmKernel.Runner runner = runners[thread];
      if (runner == null) {
        // Made by its own thread, so that workspaces do not share cache lines.
        runner = kernel.newRunner();
        runners[thread] = runner;
      }
      for (int lane = from; lane < to; lane++) {
        try {
          runner.run(lane, lane + 1, arrays);
        } catch (VirtualMachineError | LinkageError e) {
          throw new DeviceException(DeviceException.Reason.LOST, "the JVM failed: " + e, e);
        } catch (Throwable thrownByLane) {
          // As on any device, a lane that throws just stops; its missing receipt tells the host.
          int flag = kernel.faultFlag();
          if (flag >= 0) {
            ((int[]) arrays[flag])[0] = 1;
          }
        }
      }
    }
  }
}
