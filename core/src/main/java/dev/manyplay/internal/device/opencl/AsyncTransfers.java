package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.Threads;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/**
 * Non-blocking reads and writes, straight through JOCL's native methods.
 *
 * <p>For each such transfer the public methods start a pool thread that waits on it, to keep the
 * host memory alive. That thread spins on NVIDIA's driver and outlives the session. The caller here
 * keeps the memory alive itself.
 */
final class AsyncTransfers {
  private static final MethodHandle READ = find("clEnqueueReadBuffer");
  private static final MethodHandle WRITE = find("clEnqueueWriteBuffer");

  private AsyncTransfers() {}

  private static MethodHandle find(String name) {
    MethodType type =
        MethodType.methodType(
            int.class,
            cl_command_queue.class,
            cl_mem.class,
            boolean.class,
            long.class,
            long.class,
            Pointer.class,
            int.class,
            cl_event[].class,
            cl_event.class);
    try {
      return MethodHandles.privateLookupIn(CL.class, MethodHandles.lookup())
          .findStatic(CL.class, name + "Native", type);
    } catch (ReflectiveOperationException closed) {
      try {
        // Another release of JOCL: slower, but right.
        return MethodHandles.lookup().findStatic(CL.class, name, type);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("JOCL lacks " + name, e);
      }
    }
  }

  /** Returns the call's status. */
  static int enqueue(
      boolean read,
      cl_command_queue queue,
      cl_mem buffer,
      long offset,
      long bytes,
      Pointer host,
      @Nullable cl_event event) {
    try {
      cl_event[] none = null;
      return read
          ? (int) READ.invokeExact(queue, buffer, false, offset, bytes, host, 0, none, event)
          : (int) WRITE.invokeExact(queue, buffer, false, offset, bytes, host, 0, none, event);
    } catch (Throwable e) {
      throw Threads.unchecked(e);
    }
  }
}
