package dev.manyplay.internal.device.worker;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.PrimitiveArrays;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Program;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers a parent's requests in a worker. It reads all of a request before it acts on any. */
final class WorkerServer implements AutoCloseable {
  private static final Wire.Request[] REQUESTS = Wire.Request.values();
  private static final Kind[] KINDS = Kind.values();

  private final Channel channel;
  private final Runnable afterJob;

  /** The array that each place in a list of commands used last. */
  private final Map<Integer, Object> arrays = new HashMap<>();

  private @Nullable Session session;

  WorkerServer(Channel channel, Runnable afterJob) {
    this.afterJob = afterJob;
    this.channel = channel;
  }

  void answer() {
    switch (REQUESTS[channel.getInt()]) {
      case ASK -> {
        byte[] job = channel.getBytes();
        reply(() -> Wire.serialize(run(job)), channel::putBytes);
        afterJob.run();
      }
      case OPEN -> {
        byte[] job = channel.getBytes();
        reply(() -> (Session) run(job), opened -> session = opened);
      }
      case LOAD -> {
        byte[] program = channel.getBytes();
        number(() -> session().load(new KernelImage((Program) Wire.deserialize(program), null)));
      }
      case UNLOAD -> {
        int kernel = channel.getInt();
        effect(() -> session().unload(kernel));
      }
      case ALLOCATE -> {
        Kind kind = KINDS[channel.getInt()];
        int length = channel.getInt();
        number(() -> session().allocate(kind, length));
      }
      case FREE -> {
        int buffer = channel.getInt();
        arrays.clear();
        effect(() -> session().free(buffer));
      }
      case EXECUTE -> execute();
      case COMPILER -> {
        int kernel = channel.getInt();
        reply(() -> session().compiler(kernel), name -> Wire.putText(channel, name));
      }
      case DEMOTE -> {
        int kernel = channel.getInt();
        number(() -> session().demote(kernel) ? 1 : 0);
      }
    }
  }

  private static Object run(byte[] job) {
    return ((WorkerTask<?>) Wire.deserialize(job)).run();
  }

  /** Replies with the failure of an action, or hands its result over to be written. */
  private <T> void reply(Supplier<T> action, Consumer<T> writer) {
    channel.rewind();
    T result;
    try {
      result = action.get();
    } catch (RuntimeException | Error e) {
      Wire.putFailure(channel, e);
      return;
    }
    channel.putInt(Wire.DONE);
    writer.accept(result);
  }

  private void number(Supplier<Integer> action) {
    reply(action, channel::putInt);
  }

  private void effect(Runnable action) {
    number(
        () -> {
          action.run();
          return 0;
        });
  }

  private void execute() {
    int count = channel.getInt();
    List<Command> commands = new ArrayList<>(count);
    for (int place = 0; place < count; place++) {
      commands.add(command(place));
    }
    reply(() -> session().execute(commands), timings -> putResults(timings, commands));
  }

  private void putResults(Timings timings, List<Command> commands) {
    channel.putLong(timings.kernelNanos());
    channel.putLong(timings.transferNanos());
    for (Command command : commands) {
      if (command instanceof Command.Read read) {
        channel.putElements(PrimitiveArrays.kindOf(read.array()), read.array(), 0, read.count());
      }
    }
  }

  private Command command(int place) {
    int type = channel.getInt();
    int handle = channel.getInt();
    if (type == Wire.LAUNCH) {
      int lanes = channel.getInt();
      Integer[] buffers = new Integer[channel.getInt()];
      for (int i = 0; i < buffers.length; i++) {
        buffers[i] = channel.getInt();
      }
      return new Command.Launch(handle, lanes, List.of(buffers));
    }
    Kind kind = KINDS[channel.getInt()];
    int offset = channel.getInt();
    int count = channel.getInt();
    Object array = array(place, kind, count);
    if (type == Wire.READ) {
      return new Command.Read(handle, offset, array, 0, count);
    }
    channel.getElements(kind, array, 0, count);
    return new Command.Write(handle, offset, array, 0, count);
  }

  private Object array(int place, Kind kind, int count) {
    Object array = arrays.get(place);
    if (array == null || PrimitiveArrays.kindOf(array) != kind || Array.getLength(array) < count) {
      array = Array.newInstance(kind.type(), count);
      arrays.put(place, array);
    }
    return array;
  }

  private Session session() {
    return Objects.requireNonNull(session, "no device is open");
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
