package dev.manyplay.internal.device;

import dev.manyplay.internal.ir.Kind;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session's kernels and buffers, by handle. It knows their shapes, so it refuses a malformed
 * command before that reaches a driver and corrupts memory. No handle is given twice. One thread at
 * a time.
 */
public final class Handles<K, B> {
  private record KernelEntry<K>(K kernel, List<Kind> parameters) {}

  private record BufferEntry<B>(B buffer, Kind kind, int length) {}

  private final Map<Integer, KernelEntry<K>> kernels = new HashMap<>();
  private final Map<Integer, BufferEntry<B>> buffers = new HashMap<>();
  private int next;

  public int addKernel(K kernel, List<Kind> parameters) {
    kernels.put(next, new KernelEntry<>(kernel, parameters));
    return next++;
  }

  /** Calls the allocator only if the length is valid. */
  public int addBuffer(Kind kind, int length, Supplier<B> allocator) {
    if (length < 1) {
      throw new IllegalArgumentException("a buffer has at least one element, not " + length);
    }
    buffers.put(next, new BufferEntry<>(allocator.get(), kind, length));
    return next++;
  }

  public K kernel(int handle) {
    return known(kernels.get(handle), "kernel", handle).kernel();
  }

  public B buffer(int handle) {
    return entry(handle).buffer();
  }

  public Kind kind(int buffer) {
    return entry(buffer).kind();
  }

  /** Puts another build under a kernel's handle, and returns the old one. */
  public K replaceKernel(int handle, K kernel) {
    KernelEntry<K> old = known(kernels.get(handle), "kernel", handle);
    kernels.put(handle, new KernelEntry<>(kernel, old.parameters()));
    return old.kernel();
  }

  public K removeKernel(int handle) {
    return known(kernels.remove(handle), "kernel", handle).kernel();
  }

  public B removeBuffer(int handle) {
    return known(buffers.remove(handle), "buffer", handle).buffer();
  }

  public void removeAll(Consumer<K> releaseKernel, Consumer<B> releaseBuffer) {
    List.copyOf(kernels.keySet()).forEach(handle -> releaseKernel.accept(removeKernel(handle)));
    List.copyOf(buffers.keySet()).forEach(handle -> releaseBuffer.accept(removeBuffer(handle)));
  }

  public void check(List<Command> commands) {
    for (Command command : commands) {
      if (command instanceof Command.Write write) {
        checkTransfer(write.buffer(), write.offset(), write.array(), write.from(), write.count());
      } else if (command instanceof Command.Read read) {
        checkTransfer(read.buffer(), read.offset(), read.array(), read.to(), read.count());
      } else if (command instanceof Command.Launch launch) {
        checkLaunch(launch);
      }
    }
  }

  private void checkTransfer(int handle, int offset, Object array, int start, int count) {
    BufferEntry<B> buffer = entry(handle);
    Class<?> type = buffer.kind().type();
    if (array.getClass().getComponentType() != type) {
      throw new IllegalArgumentException(
          "a buffer of " + type + " does not match " + array.getClass().getSimpleName());
    }
    checkRange("buffer", buffer.length(), offset, count);
    checkRange("array", Array.getLength(array), start, count);
  }

  private static void checkRange(String what, int length, int start, int count) {
    if (start < 0 || count < 0 || count > length - start) {
      throw new IllegalArgumentException(
          count + " elements from " + start + " do not fit the " + what + " of length " + length);
    }
  }

  private void checkLaunch(Command.Launch launch) {
    List<Kind> parameters =
        known(kernels.get(launch.kernel()), "kernel", launch.kernel()).parameters();
    List<Integer> arguments = launch.buffers();
    if (launch.lanes() < 0) {
      throw new IllegalArgumentException("a launch cannot have " + launch.lanes() + " lanes");
    }
    if (arguments.size() != parameters.size()) {
      throw new IllegalArgumentException(
          "the kernel takes " + parameters.size() + " buffers, not " + arguments.size());
    }
    for (int i = 0; i < arguments.size(); i++) {
      if (kind(arguments.get(i)) != parameters.get(i)) {
        throw new IllegalArgumentException(
            "the kernel's buffer " + i + " must be of " + parameters.get(i).type());
      }
    }
  }

  private BufferEntry<B> entry(int handle) {
    return known(buffers.get(handle), "buffer", handle);
  }

  private static <T> T known(@Nullable T entry, String what, int handle) {
    if (entry == null) {
      throw new IllegalArgumentException("there is no " + what + " with the handle " + handle);
    }
    return entry;
  }
}
