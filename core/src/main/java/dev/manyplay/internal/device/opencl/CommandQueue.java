package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.NativeHandles;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.Kind;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
 * Runs a list of commands in order, between {@link #begin} and {@link #finish}. No call to the
 * driver blocks, and a list costs one wait unless it overflows the staging memory.
 */
final class CommandQueue {
  private static final int SHAPES_KEPT = 256;

  private record PendingEvent(cl_event event, boolean launch) {}

  /** Each list goes wholly to one queue: the one that keeps times, or the faster one. */
  private final cl_command_queue timedQueue;

  private final cl_command_queue plainQueue;
  private final StagingBuffer staging;
  private final Map<Long, CommandTimer> samples = new HashMap<>();
  private final List<PendingEvent> pending = new ArrayList<>();
  private final ByteBuffer answer = InfoQuery.output(Long.BYTES);
  private final Pointer toAnswer = Pointer.to(answer);
  private final DeviceClock clock = new DeviceClock();
  private CommandTimer sample = new CommandTimer(0);
  private boolean timed;
  private boolean lastHasNoEvent;
  private boolean launched;
  private long started;
  private long kernelNanos;
  private long transferNanos;

  CommandQueue(cl_context context, cl_device_id device) {
    List<cl_command_queue> made = new ArrayList<>();
    try {
      timedQueue = create(context, device, CL.CL_QUEUE_PROFILING_ENABLE, made);
      plainQueue = create(context, device, 0, made);
      staging = new StagingBuffer(context, timedQueue);
    } catch (RuntimeException e) {
      made.forEach(queue -> Jocl.release(() -> CL.clReleaseCommandQueue(queue)));
      throw e;
    }
  }

  @SuppressWarnings("deprecation") // Its replacement needs OpenCL 2.0.
  private static cl_command_queue create(
      cl_context context, cl_device_id device, long properties, List<cl_command_queue> made) {
    int[] status = new int[1];
    cl_command_queue queue = CL.clCreateCommandQueue(context, device, properties, status);
    made.add(Jocl.created(queue, status, "creating a queue"));
    return queue;
  }

  /** Starts a list, and expects it to take as long as the last one of its shape. */
  void begin(List<Command> commands) {
    long shape = CommandTimer.shape(commands);
    if (samples.size() == SHAPES_KEPT && !samples.containsKey(shape)) {
      samples.clear();
    }
    sample =
        samples.computeIfAbsent(
            shape,
            unknown ->
                new CommandTimer(
                    (int) commands.stream().filter(Command.Launch.class::isInstance).count()));
    timed = sample.wantsTiming();
    launched = false;
    kernelNanos = 0;
    transferNanos = 0;
    started = System.nanoTime();
  }

  private cl_command_queue queue() {
    return timed ? timedQueue : plainQueue;
  }

  /** Copies between a buffer and an array; the array is filled by the time of {@link #finish}. */
  void transfer(
      boolean read, cl_mem buffer, Kind kind, int offset, Object array, int start, int count) {
    int done = 0;
    while (done < count) {
      if (staging.room(kind) == 0 || (!read && staging.owes(array))) {
        drain();
      }
      int piece = Math.min(count - done, staging.room(kind));
      Pointer host =
          read
              ? staging.expect(kind, array, start + done, piece)
              : staging.send(kind, array, start + done, piece);
      cl_event event = timed || read ? new cl_event() : null;
      long place = ((long) offset + done) * kind.bytes();
      Jocl.check(
          AsyncTransfers.enqueue(
              read, queue(), buffer, place, (long) piece * kind.bytes(), host, event),
          read ? "reading a buffer" : "writing a buffer");
      track(event, false);
      done += piece;
    }
  }

  void launch(cl_kernel kernel, int lanes, int groupSize) {
    long[] global = {((long) lanes + groupSize - 1) / groupSize * groupSize};
    long[] local = {groupSize};
    cl_event event = timed ? new cl_event() : null;
    Jocl.check(
        CL.clEnqueueNDRangeKernel(queue(), kernel, 1, null, global, local, 0, null, event),
        "launching a kernel");
    track(event, true);
  }

  private void track(@Nullable cl_event event, boolean launch) {
    lastHasNoEvent = event == null;
    if (event != null) {
      NativeHandles.acquired();
      pending.add(new PendingEvent(event, launch));
    }
  }

  /** Waits for every command of the list, and returns their times. */
  Timings finish() {
    drain();
    long wall = System.nanoTime() - started;
    if (!timed) {
      return sample.untimed(wall);
    }
    return sample.timed(clock.check(new Timings(kernelNanos, transferNanos), launched, wall), wall);
  }

  /** After a failure, waits for the commands before it, so that smaller work can be tried. */
  void settle() {
    staging.cancelDeliveries();
    try {
      drain();
    } catch (DeviceException | CLException e) {
      System.getLogger(CommandQueue.class.getName()).log(Level.DEBUG, "the queue failed again", e);
    }
  }

  /** Returns whether commands may still be running, which after a failure means for ever. */
  boolean busy() {
    return lastHasNoEvent || !pending.isEmpty();
  }

  private void drain() {
    if (lastHasNoEvent) {
      cl_event marker = new cl_event();
      Jocl.check(CL.clEnqueueMarkerWithWaitList(queue(), 0, null, marker), "ending a list");
      track(marker, false);
    }
    if (!pending.isEmpty()) {
      await(pending.get(pending.size() - 1).event());
    }
    try {
      for (PendingEvent command : pending) {
        collect(command);
      }
      staging.deliver();
    } finally {
      forget();
    }
  }

  /** The driver's own waits spin for the whole of a kernel, and cannot be interrupted. */
  private void await(cl_event last) {
    Jocl.check(CL.clFlush(queue()), "clFlush");
    long waitStarted = System.nanoTime();
    long expected = sample.expectedNanos() - (waitStarted - started);
    while (status(last) > CL.CL_COMPLETE) {
      if (Thread.currentThread().isInterrupted()) {
        throw new DeviceException(
            DeviceException.Reason.HUNG, "interrupted while waiting for the device");
      }
      PollBackoff.pause(System.nanoTime() - waitStarted, Math.max(0, expected));
    }
  }

  private void collect(PendingEvent command) {
    cl_event event = command.event();
    int status = status(event);
    if (status < 0) {
      throw Jocl.failure(status, command.launch() ? "a kernel" : "a command");
    } else if (!timed) {
      return;
    }
    long start = time(event, CL.CL_PROFILING_COMMAND_START);
    long nanos = start == 0 ? 0 : Math.max(0, time(event, CL.CL_PROFILING_COMMAND_END) - start);
    if (command.launch()) {
      kernelNanos += nanos;
      launched = true;
    } else {
      transferNanos += nanos;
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
    for (PendingEvent command : pending) {
      Jocl.release(() -> CL.clReleaseEvent(command.event()));
    }
    pending.clear();
    staging.clear();
  }

  /** Blocks until the device is idle, because it may be writing to the staging memory. */
  void release() {
    Jocl.release(
        () -> {
          CL.clFinish(plainQueue);
          CL.clReleaseCommandQueue(plainQueue);
        });
    staging.release();
    forget();
    Jocl.release(() -> CL.clReleaseCommandQueue(timedQueue));
  }
}
