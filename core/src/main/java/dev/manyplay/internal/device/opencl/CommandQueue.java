package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Elements;
import dev.manyplay.internal.device.NativeHandles;
import dev.manyplay.internal.device.Pacer;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.Kind;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/**
 * An in-order queue whose transfers pass through one block of pinned host memory, so that no call
 * blocks and a list of commands costs one wait. Larger transfers go through it in pieces.
 */
final class CommandQueue {
  private static final int STAGING_BYTES = 4 << 20;
  private static final int ALIGNMENT = 64;

  /** Some drivers make times up: rusticl says 1 ns. The host's clock then stands in. */
  private static final int SHORTEST_KERNEL_NANOS = 10;

  /** A command in flight. A read still has to be copied from staging to its array. */
  private record Pending(cl_event event, boolean launch, @Nullable Delivery delivery) {}

  private record Delivery(Kind kind, Object array, int to, int count, int at) {}

  private final cl_command_queue queue;
  private final cl_mem pinned;
  private final ByteBuffer staging;
  private final Pointer stagingStart;
  private final List<Pending> pending = new ArrayList<>();
  private final Pacer pacer = new Pacer();
  private final ByteBuffer answer = Info.output(Long.BYTES);
  private final Pointer toAnswer = Pointer.to(answer);
  private int staged;
  private long kernelNanos;
  private long transferNanos;
  private long started;
  private boolean clockless;

  @SuppressWarnings("deprecation") // Its replacement needs OpenCL 2.0.
  CommandQueue(cl_context context, cl_device_id device) {
    int[] status = new int[1];
    queue =
        Jocl.created(
            CL.clCreateCommandQueue(context, device, CL.CL_QUEUE_PROFILING_ENABLE, status),
            status,
            "clCreateCommandQueue");
    cl_mem memory = null;
    try {
      long flags = CL.CL_MEM_READ_WRITE | CL.CL_MEM_ALLOC_HOST_PTR;
      memory = CL.clCreateBuffer(context, flags, STAGING_BYTES, null, status);
      Jocl.check(status[0], "allocating pinned host memory");
      long access = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
      staging =
          CL.clEnqueueMapBuffer(
              queue, memory, true, access, 0, STAGING_BYTES, 0, null, null, status);
      pinned = Jocl.created(memory, status, "mapping pinned host memory");
    } catch (RuntimeException e) {
      if (memory != null) {
        CL.clReleaseMemObject(memory);
      }
      Jocl.release(() -> CL.clReleaseCommandQueue(queue));
      throw e;
    }
    stagingStart = Pointer.to(staging);
  }

  /** Copies between a buffer and an array; the array is filled by the time of {@link #finish}. */
  void transfer(
      boolean read, cl_mem buffer, Kind kind, int offset, Object array, int start, int count) {
    int done = 0;
    while (done < count) {
      if (staged == STAGING_BYTES) {
        drain();
      }
      int piece = Math.min(count - done, (STAGING_BYTES - staged) / kind.bytes());
      int bytes = piece * kind.bytes();
      if (!read) {
        if (awaitsDelivery(array)) {
          drain();
        }
        Elements.put(kind, array, start + done, piece, staging, staged);
      }
      cl_event event = new cl_event();
      long place = ((long) offset + done) * kind.bytes();
      Pointer host = stagingStart.withByteOffset(staged);
      Jocl.check(
          Transfers.enqueue(read, queue, buffer, place, bytes, host, event),
          read ? "reading a buffer" : "writing a buffer");
      track(event, false, read ? new Delivery(kind, array, start + done, piece, staged) : null);
      staged += (bytes + ALIGNMENT - 1) & -ALIGNMENT;
      done += piece;
    }
  }

  private boolean awaitsDelivery(Object array) {
    for (Pending command : pending) {
      if (command.delivery() != null && command.delivery().array() == array) {
        return true;
      }
    }
    return false;
  }

  void launch(cl_kernel kernel, int lanes, int groupSize) {
    long[] global = {((long) lanes + groupSize - 1) / groupSize * groupSize};
    long[] local = {groupSize};
    started = started == 0 ? System.nanoTime() : started;
    cl_event event = new cl_event();
    Jocl.check(
        CL.clEnqueueNDRangeKernel(queue, kernel, 1, null, global, local, 0, null, event),
        "launching a kernel");
    track(event, true, null);
  }

  private void track(cl_event event, boolean launch, @Nullable Delivery delivery) {
    NativeHandles.acquired();
    pending.add(new Pending(event, launch, delivery));
  }

  /** Waits for every command, and returns their times since the last call. */
  Timings finish() {
    drain();
    if (clockless) {
      kernelNanos = System.nanoTime() - started;
      transferNanos = 0;
    }
    Timings timings = new Timings(kernelNanos, transferNanos);
    clockless = false;
    started = 0;
    kernelNanos = 0;
    transferNanos = 0;
    return timings;
  }

  /** After a failure, waits for the commands before it, so that smaller work can be tried. */
  void settle() {
    try {
      finish();
    } catch (DeviceException | CLException e) {
      System.getLogger(CommandQueue.class.getName()).log(Level.DEBUG, "the queue failed again", e);
    }
  }

  /** Returns whether commands may still be running, which after a failure means for ever. */
  boolean busy() {
    return !pending.isEmpty();
  }

  private void drain() {
    if (pending.isEmpty()) {
      return;
    }
    Jocl.check(CL.clFlush(queue), "clFlush");
    // The driver's own waits spin for the whole of a kernel, and cannot be interrupted.
    cl_event last = pending.get(pending.size() - 1).event();
    pacer.start();
    while (status(last) > CL.CL_COMPLETE) {
      if (Thread.currentThread().isInterrupted()) {
        throw new DeviceException(
            DeviceException.Reason.HUNG, "interrupted while waiting for the device");
      }
      pacer.pause();
    }
    pacer.finish();
    try {
      for (Pending command : pending) {
        collect(command);
      }
    } finally {
      forget();
    }
  }

  private void collect(Pending command) {
    cl_event event = command.event();
    int status = status(event);
    if (status < 0) {
      throw Jocl.failure(status, command.launch() ? "a kernel" : "a transfer");
    }
    long start = time(event, CL.CL_PROFILING_COMMAND_START);
    long end = time(event, CL.CL_PROFILING_COMMAND_END);
    long nanos = start == 0 ? 0 : Math.max(0, end - start);
    if (command.launch()) {
      kernelNanos += nanos;
      clockless |= nanos < SHORTEST_KERNEL_NANOS;
    } else {
      transferNanos += nanos;
    }
    Delivery read = command.delivery();
    if (read != null) {
      Elements.get(read.kind(), read.array(), read.to(), read.count(), staging, read.at());
    }
  }

  private int status(cl_event event) {
    Jocl.check(
        CL.clGetEventInfo(event, CL.CL_EVENT_COMMAND_EXECUTION_STATUS, 4, toAnswer, null),
        "clGetEventInfo");
    return answer.getInt(0);
  }

  /** Returns 0 where the driver keeps no times. */
  private long time(cl_event event, int which) {
    try {
      return CL.clGetEventProfilingInfo(event, which, 8, toAnswer, null) == CL.CL_SUCCESS
          ? answer.getLong(0)
          : 0;
    } catch (CLException e) {
      return 0;
    }
  }

  private void forget() {
    for (Pending command : pending) {
      Jocl.release(() -> CL.clReleaseEvent(command.event()));
    }
    pending.clear();
    staged = 0;
  }

  /** Blocks until the device is idle, because it may be writing to the staging memory. */
  void release() {
    Jocl.release(
        () -> {
          CL.clEnqueueUnmapMemObject(queue, pinned, staging, 0, null, null);
          CL.clFinish(queue);
          CL.clReleaseMemObject(pinned);
        });
    forget();
    Jocl.release(() -> CL.clReleaseCommandQueue(queue));
  }
}
