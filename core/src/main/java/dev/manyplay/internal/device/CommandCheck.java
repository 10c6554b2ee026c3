package dev.manyplay.internal.device;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Program;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Refuses a malformed command before it reaches a driver, where it could corrupt memory. */
public final class CommandCheck {
  /** What a session knows of its handles. Each method refuses an unknown one. */
  public interface Shapes {
    Kind kind(int buffer);

    int length(int buffer);

    List<Kind> parameters(int kernel);
  }

  private CommandCheck() {}

  public static List<Kind> parameters(Program program) {
    List<Kind> kinds = new ArrayList<>();
    for (Program.Buffer buffer : program.buffers()) {
      kinds.add(buffer.memory().kind());
    }
    return kinds;
  }

  public static void checkLength(int length) {
    if (length < 1) {
      throw new IllegalArgumentException("a buffer has at least one element, not " + length);
    }
  }

  public static void check(List<Command> commands, Shapes shapes) {
    for (Command command : commands) {
      if (command instanceof Command.Write write) {
        transfer(
            shapes, write.buffer(), write.offset(), write.array(), write.from(), write.count());
      } else if (command instanceof Command.Read read) {
        transfer(shapes, read.buffer(), read.offset(), read.array(), read.to(), read.count());
      } else if (command instanceof Command.Launch launch) {
        launch(shapes, launch);
      }
    }
  }

  private static void transfer(
      Shapes shapes, int buffer, int offset, Object array, int start, int count) {
    Kind kind = shapes.kind(buffer);
    if (array.getClass().getComponentType() != kind.type()) {
      throw new IllegalArgumentException(
          "a buffer of " + kind.type() + " does not match " + array.getClass().getSimpleName());
    }
    range("buffer", shapes.length(buffer), offset, count);
    range("array", Array.getLength(array), start, count);
  }

  private static void range(String what, int length, int start, int count) {
    if (start < 0 || count < 0 || count > length - start) {
      throw new IllegalArgumentException(
          count + " elements from " + start + " do not fit the " + what + " of length " + length);
    }
  }

  private static void launch(Shapes shapes, Command.Launch launch) {
    List<Kind> parameters = shapes.parameters(launch.kernel());
    List<Integer> buffers = launch.buffers();
    if (launch.lanes() < 0) {
      throw new IllegalArgumentException("a launch cannot have " + launch.lanes() + " lanes");
    }
    if (buffers.size() != parameters.size()) {
      throw new IllegalArgumentException(
          "the kernel takes " + parameters.size() + " buffers, not " + buffers.size());
    }
    for (int i = 0; i < buffers.size(); i++) {
      if (shapes.kind(buffers.get(i)) != parameters.get(i)) {
        throw new IllegalArgumentException(
            "the kernel's buffer " + i + " must be of " + parameters.get(i).type());
      }
    }
  }
}
