package dev.manyplay.internal.device.jvm;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Handles;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Buffers are Java arrays, and a launch is shared out over the owner and a pool of threads. */
final class JvmSession implements Session {
  private final Handles<KernelRunners, Object> handles = new Handles<>();
  private final int threads;
  private final LanePool pool;

  JvmSession(int threads) {
    this.threads = threads;
    this.pool = new LanePool(threads);
  }

  @Override
  public int load(KernelImage image) {
    return handles.addKernel(new KernelRunners(image.jvm(), threads), image.jvm().parameters());
  }

  @Override
  public void unload(int kernel) {
    handles.removeKernel(kernel);
  }

  @Override
  public int allocate(Kind kind, int length) {
    try {
      return handles.addBuffer(kind, length, () -> Array.newInstance(kind.type(), length));
    } catch (OutOfMemoryError e) {
      throw new DeviceException(
          DeviceException.Reason.OUT_OF_MEMORY,
          "the Java heap has no room for " + (long) length * kind.bytes() + " bytes",
          e);
    }
  }

  @Override
  public void free(int buffer) {
    handles.removeBuffer(buffer);
  }

  @Override
  public Timings execute(List<Command> commands) {
    handles.check(commands);
    long kernelNanos = 0;
    long begun = System.nanoTime();
    for (Command command : commands) {
      if (command instanceof Command.Write write) {
        System.arraycopy(
            write.array(),
            write.from(),
            handles.buffer(write.buffer()),
            write.offset(),
            write.count());
      } else if (command instanceof Command.Read read) {
        System.arraycopy(
            handles.buffer(read.buffer()), read.offset(), read.array(), read.to(), read.count());
      } else if (command instanceof Command.Launch launch) {
        kernelNanos -= System.nanoTime();
        KernelRunners kernel = handles.kernel(launch.kernel());
        Object[] arrays = new Object[launch.buffers().size()];
        for (int i = 0; i < arrays.length; i++) {
          arrays[i] = handles.buffer(launch.buffers().get(i));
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
  public void close() {
    pool.close();
    handles.removeAll(kernel -> {}, buffer -> {});
  }

  private static final class KernelRunners {
    private final JvmKernel kernel;
    private final JvmKernel.@Nullable Runner[] runners;

    KernelRunners(JvmKernel kernel, int threads) {
      this.kernel = kernel;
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
