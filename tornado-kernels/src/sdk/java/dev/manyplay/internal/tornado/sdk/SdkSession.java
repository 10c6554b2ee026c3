package dev.manyplay.internal.tornado.sdk;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Handles;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.tornado.WorkFolder;
import java.util.List;
import uk.ac.manchester.tornado.api.exceptions.TornadoBailoutRuntimeException;

/** One device in this worker. Every command ends before the next starts, and the host times it. */
final class SdkSession implements Session {
  private final SdkDevice device;
  private final WorkFolder folder;
  private final Handles<SdkKernel, SdkBuffer> handles = new Handles<>();

  SdkSession(SdkDevice device, WorkFolder folder) {
    this.device = device;
    this.folder = folder;
  }

  @Override
  public int load(KernelImage image) {
    Program program = image.program();
    device.checkSupports(program);
    return handles.addKernel(new SdkKernel(device, folder, program), program.parameters());
  }

  @Override
  public void unload(int kernel) {
    handles.removeKernel(kernel).release();
  }

  @Override
  public int allocate(Kind kind, int length) {
    return handles.addBuffer(kind, length, () -> new SdkBuffer(device, kind, length));
  }

  @Override
  public void free(int buffer) {
    handles.removeBuffer(buffer).release();
  }

  @Override
  public Timings execute(List<Command> commands) {
    handles.check(commands);
    long start = System.nanoTime();
    long kernelNanos = 0;
    for (Command command : commands) {
      if (command instanceof Command.Write write) {
        handles
            .buffer(write.buffer())
            .write(write.offset(), write.array(), write.from(), write.count());
      } else if (command instanceof Command.Read read) {
        handles.buffer(read.buffer()).read(read.offset(), read.array(), read.to(), read.count());
      } else if (command instanceof Command.Launch launch) {
        kernelNanos += launch(launch);
      }
    }
    return new Timings(kernelNanos, System.nanoTime() - start - kernelNanos);
  }

  private long launch(Command.Launch launch) {
    List<SdkBuffer> arguments = launch.buffers().stream().map(handles::buffer).toList();
    long start = System.nanoTime();
    try {
      handles.kernel(launch.kernel()).launch(launch.lanes(), arguments);
    } catch (TornadoBailoutRuntimeException e) {
      throw new DeviceException(DeviceException.Reason.LOST, "TornadoVM failed a launch: " + e, e);
    }
    return System.nanoTime() - start;
  }

  @Override
  public String compiler(int kernel) {
    return handles.kernel(kernel).compiler();
  }

  @Override
  public boolean demote(int kernel) {
    return handles.kernel(kernel).demote();
  }

  @Override
  public void close() {
    folder.delete();
    handles.removeAll(SdkKernel::release, SdkBuffer::release);
    device.context().reset(SdkBuffer.COPY_QUEUE);
  }
}
