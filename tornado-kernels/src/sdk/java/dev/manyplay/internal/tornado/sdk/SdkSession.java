package dev.manyplay.internal.tornado.sdk;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.CommandCheck;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Handles;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.tornado.WorkFolder;
import java.util.List;
import uk.ac.manchester.tornado.api.exceptions.TornadoBailoutRuntimeException;

/** One device in this worker. Every command ends before the next starts, and the host times it. */
final class SdkSession implements Session, CommandCheck.Shapes {
  private final SdkDevice device;
  private final WorkFolder folder;
  private final Handles<LoadedKernel> kernels = new Handles<>("kernel");
  private final Handles<DeviceBuffer> buffers = new Handles<>("buffer");

  SdkSession(SdkDevice device, WorkFolder folder) {
    this.device = device;
    this.folder = folder;
  }

  @Override
  public int load(KernelImage image) {
    device.checkSupports(image.program());
    return kernels.add(new LoadedKernel(device, folder, image.program()));
  }

  @Override
  public void unload(int kernel) {
    kernels.remove(kernel).release();
  }

  @Override
  public int allocate(Kind kind, int length) {
    CommandCheck.checkLength(length);
    return buffers.add(new DeviceBuffer(device, kind, length));
  }

  @Override
  public void free(int buffer) {
    buffers.remove(buffer).release();
  }

  @Override
  public Timings execute(List<Command> commands) {
    CommandCheck.check(commands, this);
    long start = System.nanoTime();
    long kernelNanos = 0;
    for (Command command : commands) {
      if (command instanceof Command.Write write) {
        buffers
            .get(write.buffer())
            .write(write.offset(), write.array(), write.from(), write.count());
      } else if (command instanceof Command.Read read) {
        buffers.get(read.buffer()).read(read.offset(), read.array(), read.to(), read.count());
      } else if (command instanceof Command.Launch launch) {
        kernelNanos += launch(launch);
      }
    }
    return new Timings(kernelNanos, System.nanoTime() - start - kernelNanos);
  }

  private long launch(Command.Launch launch) {
    List<DeviceBuffer> arguments = launch.buffers().stream().map(buffers::get).toList();
    long start = System.nanoTime();
    try {
      kernels.get(launch.kernel()).launch(launch.lanes(), arguments);
    } catch (TornadoBailoutRuntimeException e) {
      throw new DeviceException(DeviceException.Reason.LOST, "TornadoVM failed a launch: " + e, e);
    }
    return System.nanoTime() - start;
  }

  @Override
  public String compiler(int kernel) {
    return kernels.get(kernel).compiler();
  }

  @Override
  public boolean demote(int kernel) {
    return kernels.get(kernel).demote();
  }

  @Override
  public Kind kind(int buffer) {
    return buffers.get(buffer).kind;
  }

  @Override
  public int length(int buffer) {
    return buffers.get(buffer).length;
  }

  @Override
  public List<Kind> parameters(int kernel) {
    return kernels.get(kernel).parameters;
  }

  @Override
  public void close() {
    folder.delete();
    kernels.removeAll().forEach(LoadedKernel::release);
    buffers.removeAll().forEach(DeviceBuffer::release);
    device.context().reset(DeviceBuffer.COPY_QUEUE);
  }
}
