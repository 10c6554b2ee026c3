package dev.manyplay.internal.device.worker;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.Handles;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.device.worker.Wire.Request;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import java.util.List;

/** A session in a worker process. Interrupting a call that waits kills the worker. */
final class RemoteSession implements Session {
  private final WorkerProcess worker;

  /** Each kernel and buffer is its handle in the worker. */
  private final Handles<Integer, Integer> handles = new Handles<>();

  RemoteSession(WorkerProcess worker) {
    this.worker = worker;
  }

  @Override
  public int load(KernelImage image) {
    byte[] program = Wire.serialize(image.program());
    worker.request(Request.LOAD, null).putBytes(program);
    return handles.addKernel(worker.reply().getInt(), image.program().parameters());
  }

  @Override
  public void unload(int kernel) {
    call(Request.UNLOAD, handles.removeKernel(kernel));
  }

  @Override
  public int allocate(Kind kind, int length) {
    return handles.addBuffer(
        kind,
        length,
        () -> {
          Channel request = worker.request(Request.ALLOCATE, null);
          request.putConstant(kind);
          request.putInt(length);
          return worker.reply().getInt();
        });
  }

  @Override
  public void free(int buffer) {
    call(Request.FREE, handles.removeBuffer(buffer));
  }

  @Override
  public String compiler(int kernel) {
    return Wire.getText(call(Request.COMPILER, handles.kernel(kernel)));
  }

  @Override
  public boolean demote(int kernel) {
    return call(Request.DEMOTE, handles.kernel(kernel)).getInt() != 0;
  }

  private Channel call(Request request, int handle) {
    worker.request(request, null).putInt(handle);
    return worker.reply();
  }

  @Override
  public Timings execute(List<Command> commands) {
    handles.check(commands);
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
        reply.getElements(handles.kind(read.buffer()), read.array(), read.to(), read.count());
      }
    }
    return timings;
  }

  private void put(Channel request, Command command) {
    if (command instanceof Command.Write write) {
      putTransfer(request, Wire.WRITE, write.buffer(), write.offset(), write.count());
      request.putElements(handles.kind(write.buffer()), write.array(), write.from(), write.count());
    } else if (command instanceof Command.Read read) {
      putTransfer(request, Wire.READ, read.buffer(), read.offset(), read.count());
    } else if (command instanceof Command.Launch launch) {
      request.putInt(Wire.LAUNCH);
      request.putInt(handles.kernel(launch.kernel()));
      request.putInt(launch.lanes());
      request.putInt(launch.buffers().size());
      for (int buffer : launch.buffers()) {
        request.putInt(handles.buffer(buffer));
      }
    }
  }

  private void putTransfer(Channel request, int type, int handle, int offset, int count) {
    request.putInt(type);
    request.putInt(handles.buffer(handle));
    request.putConstant(handles.kind(handle));
    request.putInt(offset);
    request.putInt(count);
  }

  @Override
  public void close() {
    worker.close();
  }
}
