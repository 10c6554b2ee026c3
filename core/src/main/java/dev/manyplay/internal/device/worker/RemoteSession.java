package dev.manyplay.internal.device.worker;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.CommandCheck;
import dev.manyplay.internal.device.Handles;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.device.worker.Wire.Request;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import java.util.List;

/** A session in a worker process. Interrupting a call that waits kills the worker. */
final class RemoteSession implements Session, CommandCheck.Shapes {
  private record Buffer(int remote, Kind kind, int length) {}

  private record Kernel(int remote, List<Kind> parameters) {}

  private final WorkerProcess worker;
  private final Handles<Buffer> buffers = new Handles<>("buffer");
  private final Handles<Kernel> kernels = new Handles<>("kernel");

  RemoteSession(WorkerProcess worker) {
    this.worker = worker;
  }

  @Override
  public int load(KernelImage image) {
    List<Kind> parameters = CommandCheck.parameters(image.program());
    byte[] program = Wire.serialize(image.program());
    worker.request(Request.LOAD, null).putBytes(program);
    return kernels.add(new Kernel(worker.reply().getInt(), parameters));
  }

  @Override
  public void unload(int kernel) {
    call(Request.UNLOAD, kernels.remove(kernel).remote());
  }

  @Override
  public int allocate(Kind kind, int length) {
    CommandCheck.checkLength(length);
    Channel request = worker.request(Request.ALLOCATE, null);
    request.putConstant(kind);
    request.putInt(length);
    return buffers.add(new Buffer(worker.reply().getInt(), kind, length));
  }

  @Override
  public void free(int buffer) {
    call(Request.FREE, buffers.remove(buffer).remote());
  }

  @Override
  public String compiler(int kernel) {
    return Wire.getText(call(Request.COMPILER, kernels.get(kernel).remote()));
  }

  @Override
  public boolean demote(int kernel) {
    return call(Request.DEMOTE, kernels.get(kernel).remote()).getInt() != 0;
  }

  private Channel call(Request request, int handle) {
    worker.request(request, null).putInt(handle);
    return worker.reply();
  }

  @Override
  public Timings execute(List<Command> commands) {
    CommandCheck.check(commands, this);
    int cut = firstWriteOfReadData(commands);
    if (cut == commands.size()) {
      return send(commands);
    }
    Timings first = send(commands.subList(0, cut));
    Timings rest = execute(commands.subList(cut, commands.size()));
    return new Timings(
        first.kernelNanos() + rest.kernelNanos(), first.transferNanos() + rest.transferNanos());
  }

  /** Finds a write that cannot be sent until an earlier read has filled its array. */
  private static int firstWriteOfReadData(List<Command> commands) {
    for (int i = 1; i < commands.size(); i++) {
      if (commands.get(i) instanceof Command.Write write) {
        for (int j = 0; j < i; j++) {
          if (commands.get(j) instanceof Command.Read read && read.array() == write.array()) {
            return i;
          }
        }
      }
    }
    return commands.size();
  }

  private Timings send(List<Command> commands) {
    Channel request = worker.request(Request.EXECUTE, null);
    request.putInt(commands.size());
    for (Command command : commands) {
      put(request, command);
    }
    Channel reply = worker.reply();
    Timings timings = new Timings(reply.getLong(), reply.getLong());
    for (Command command : commands) {
      if (command instanceof Command.Read read) {
        reply.getElements(kind(read.buffer()), read.array(), read.to(), read.count());
      }
    }
    return timings;
  }

  private void put(Channel request, Command command) {
    if (command instanceof Command.Write write) {
      putTransfer(request, Wire.WRITE, write.buffer(), write.offset(), write.count());
      request.putElements(kind(write.buffer()), write.array(), write.from(), write.count());
    } else if (command instanceof Command.Read read) {
      putTransfer(request, Wire.READ, read.buffer(), read.offset(), read.count());
    } else if (command instanceof Command.Launch launch) {
      request.putInt(Wire.LAUNCH);
      request.putInt(kernels.get(launch.kernel()).remote());
      request.putInt(launch.lanes());
      request.putInt(launch.buffers().size());
      for (int buffer : launch.buffers()) {
        request.putInt(buffers.get(buffer).remote());
      }
    }
  }

  private void putTransfer(Channel request, int type, int handle, int offset, int count) {
    Buffer buffer = buffers.get(handle);
    request.putInt(type);
    request.putInt(buffer.remote());
    request.putConstant(buffer.kind());
    request.putInt(offset);
    request.putInt(count);
  }

  @Override
  public Kind kind(int buffer) {
    return buffers.get(buffer).kind();
  }

  @Override
  public int length(int buffer) {
    return buffers.get(buffer).length();
  }

  @Override
  public List<Kind> parameters(int kernel) {
    return kernels.get(kernel).parameters();
  }

  @Override
  public void close() {
    worker.close();
  }
}
