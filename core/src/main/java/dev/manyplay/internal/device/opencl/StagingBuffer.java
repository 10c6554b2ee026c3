package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.PrimitiveArrays;
import dev.manyplay.internal.ir.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_mem;

/** A block of pinned host memory that transfers pass through, so that none of them blocks. */
final class StagingBuffer {
  private static final int BYTES = 4 << 20;
  private static final int ALIGNMENT = 64;

  /** A read that still has to be copied to its array. */
  private record PendingRead(Kind kind, Object array, int to, int count, int at) {}

  private final cl_command_queue queue;
  private final cl_mem pinned;
  private final ByteBuffer bytes;
  private final Pointer start;
  private final List<PendingRead> deliveries = new ArrayList<>();
  private int used;

  StagingBuffer(cl_context context, cl_command_queue queue) {
    this.queue = queue;
    int[] status = new int[1];
    long flags = CL.CL_MEM_READ_WRITE | CL.CL_MEM_ALLOC_HOST_PTR;
    cl_mem memory = CL.clCreateBuffer(context, flags, BYTES, null, status);
    pinned = Jocl.created(memory, status, "allocating pinned host memory");
    try {
      long access = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
      bytes = CL.clEnqueueMapBuffer(queue, memory, true, access, 0, BYTES, 0, null, null, status);
      Jocl.check(status[0], "mapping pinned host memory");
    } catch (RuntimeException e) {
      Jocl.release(() -> CL.clReleaseMemObject(memory));
      throw e;
    }
    start = Pointer.to(bytes);
  }

  /** Returns how many more elements fit. */
  int room(Kind kind) {
    return (BYTES - used) / kind.bytes();
  }

  boolean owes(Object array) {
    for (PendingRead delivery : deliveries) {
      if (delivery.array() == array) {
        return true;
      }
    }
    return false;
  }

  /** Returns where the device finds the elements. */
  Pointer send(Kind kind, Object array, int from, int count) {
    PrimitiveArrays.put(kind, array, from, count, bytes, used);
    return claim(count * kind.bytes());
  }

  /** Returns where the device is to leave elements for {@link #deliver}. */
  Pointer expect(Kind kind, Object array, int to, int count) {
    deliveries.add(new PendingRead(kind, array, to, count, used));
    return claim(count * kind.bytes());
  }

  private Pointer claim(int size) {
    Pointer place = start.withByteOffset(used);
    used += (size + ALIGNMENT - 1) & -ALIGNMENT;
    return place;
  }

  void deliver() {
    for (PendingRead read : deliveries) {
      PrimitiveArrays.get(read.kind(), read.array(), read.to(), read.count(), bytes, read.at());
    }
  }

  void cancelDeliveries() {
    deliveries.clear();
  }

  /** Frees all the room. The device must be idle. */
  void clear() {
    deliveries.clear();
    used = 0;
  }

  void release() {
    Jocl.release(
        () -> {
          CL.clEnqueueUnmapMemObject(queue, pinned, bytes, 0, null, null);
          CL.clFinish(queue);
          CL.clReleaseMemObject(pinned);
        });
  }
}
