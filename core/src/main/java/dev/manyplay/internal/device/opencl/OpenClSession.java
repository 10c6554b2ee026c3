package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.compiler.opencl.OpenClEmitter;
import dev.manyplay.internal.compiler.opencl.OpenClSource;
import dev.manyplay.internal.compiler.opencl.OpenClTarget;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.Handles;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.HandWritten;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Program;
import java.lang.System.Logger.Level;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jspecify.annotations.Nullable;

/** A context of its own on one OpenCL device in this process. */
public final class OpenClSession implements Session {
  private static final long RELEASE_WAIT_MILLIS = 1000;

  private final OpenClDevice device;
  private final cl_context context;
  private final CommandQueue queue;
  private final ProgramBuilder builder;
  private final BuildThread buildThread = new BuildThread();
  private final Handles<OpenClKernel, OpenClBuffer> handles = new Handles<>();
  private @Nullable OpenClBuffer scratch;
  private boolean closed;

  /** Opens a device by its identity. Without a folder, built programs are kept in memory only. */
  public static Session open(String identity, @Nullable Path cacheFolder) {
    try {
      return new OpenClSession(Platforms.loaded().locate(identity), new ProgramCache(cacheFolder));
    } catch (CLException e) {
      throw Jocl.failure(e);
    }
  }

  private OpenClSession(Platforms.Located located, ProgramCache cache) {
    device = located.device();
    cl_context_properties properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, located.platform());
    int[] status = new int[1];
    cl_device_id[] ids = {located.id()};
    cl_context made = CL.clCreateContext(properties, 1, ids, null, null, status);
    context = Jocl.created(made, status, "creating a context");
    try {
      queue = new CommandQueue(context, located.id());
    } catch (RuntimeException e) {
      Jocl.release(() -> CL.clReleaseContext(made));
      throw e;
    }
    builder = new ProgramBuilder(context, located.id(), device, cache);
  }

  @Override
  public int load(KernelImage image) {
    checkUsable();
    Program program = KernelTuning.optimized(image.program());
    if (!device.arithmetic().doubles() && program.needsDoubles()) {
      throw new DeviceException(
          Reason.UNSUPPORTED, "the code uses double, which " + device.name() + " lacks");
    }
    try {
      return handles.addKernel(
          program.isHandWritten()
              ? buildFirst(program, KernelTuning.variants(device, program))
              : build(program, KernelTuning.target(device, program)),
          program.parameters());
    } catch (CLException e) {
      throw Jocl.failure(e);
    }
  }

  /** Builds the first variant that the driver takes; an older card refuses newer instructions. */
  private OpenClKernel buildFirst(Program program, List<HandWritten> variants) {
    HandWritten variant = variants.get(0);
    OpenClSource source = OpenClSource.of(program, variant);
    String options = KernelTuning.options(OpenClTarget.PORTABLE);
    try {
      ProgramBuilder.Built built =
          buildThread.run(() -> builder.build(source.text(), source.entry(), options));
      if (built.largestGroup() < variant.groupSize()) {
        built.release();
        throw new DeviceException(
            Reason.BUILD_FAILED,
            source.entry()
                + " needs groups of "
                + variant.groupSize()
                + ", and the driver allows "
                + built.largestGroup());
      }
      return new OpenClKernel(built, program, source, variant.groupSize(), null, variants);
    } catch (DeviceException e) {
      if (e.reason() != Reason.BUILD_FAILED || variants.size() == 1) {
        throw e;
      }
      System.getLogger(OpenClSession.class.getName())
          .log(Level.DEBUG, "cannot build the variant " + variant.name(), e);
      return buildFirst(program, variants.subList(1, variants.size()));
    }
  }

  private OpenClKernel build(Program program, OpenClTarget target) {
    OpenClSource source = OpenClEmitter.emit(program, target);
    ProgramBuilder.Built built =
        buildThread.run(
            () -> builder.build(source.text(), source.entry(), KernelTuning.options(target)));
    if (built.largestGroup() < target.groupSize()) {
      built.release();
      return build(program, KernelTuning.narrowed(target, built.largestGroup()));
    }
    OpenClKernel kernel =
        new OpenClKernel(
            built,
            program,
            source,
            target.groupSize(),
            source.spreadsLanes() ? KernelTuning.spread(device, program) : null,
            List.of());
    try {
      queue.begin(List.of());
      for (Kind kind : source.tables()) {
        Object contents = Objects.requireNonNull(program.tables().get(kind));
        int length = Array.getLength(contents);
        OpenClBuffer table = new OpenClBuffer(context, device, kind, Math.max(1, length));
        kernel.addTable(table);
        queue.transfer(false, table.memory, kind, 0, contents, 0, length);
      }
      queue.finish();
      return kernel;
    } catch (RuntimeException e) {
      queue.settle();
      kernel.release();
      throw e;
    }
  }

  @Override
  public void unload(int kernel) {
    handles.removeKernel(kernel).release();
  }

  @Override
  public int allocate(Kind kind, int length) {
    checkUsable();
    try {
      return handles.addBuffer(kind, length, () -> new OpenClBuffer(context, device, kind, length));
    } catch (CLException e) {
      throw Jocl.failure(e);
    }
  }

  @Override
  public void free(int buffer) {
    handles.removeBuffer(buffer).release();
  }

  @Override
  public Timings execute(List<Command> commands) {
    checkUsable();
    handles.check(commands);
    try {
      queue.begin(commands);
      for (Command command : commands) {
        enqueue(command);
      }
      return queue.finish();
    } catch (DeviceException | CLException e) {
      queue.settle();
      throw e instanceof CLException thrown ? Jocl.failure(thrown) : e;
    }
  }

  private void enqueue(Command command) {
    if (command instanceof Command.Write write) {
      OpenClBuffer to = handles.buffer(write.buffer());
      queue.transfer(
          false, to.memory, to.kind, write.offset(), write.array(), write.from(), write.count());
    } else if (command instanceof Command.Read read) {
      OpenClBuffer from = handles.buffer(read.buffer());
      queue.transfer(
          true, from.memory, from.kind, read.offset(), read.array(), read.to(), read.count());
    } else if (command instanceof Command.Launch launch && launch.lanes() > 0) {
      OpenClKernel kernel = handles.kernel(launch.kernel());
      for (int i = 0; i < launch.buffers().size(); i++) {
        kernel.bind(i, handles.buffer(launch.buffers().get(i)));
      }
      int slice = kernel.scratchBytesPerLane == 0 ? launch.lanes() : bindScratch(kernel, launch);
      for (long first = 0; first < launch.lanes(); first += slice) {
        kernel.launch(queue, (int) first, (int) Math.min(first + slice, launch.lanes()));
      }
    }
  }

  /** Returns how many lanes the scratch memory serves at once. */
  private int bindScratch(OpenClKernel kernel, Command.Launch launch) {
    long groupBytes = (long) kernel.scratchBytesPerLane * kernel.groupSize;
    long wanted = ((long) launch.lanes() + kernel.groupSize - 1) / kernel.groupSize;
    long groups = Math.max(1, Math.min(wanted, KernelTuning.scratchBytes(device) / groupBytes));
    if (scratch == null || scratch.length < groups * groupBytes) {
      dropScratch();
      scratch = new OpenClBuffer(context, device, Kind.BYTE, groups * groupBytes);
    }
    kernel.bindScratch(scratch);
    return (int) Math.min(launch.lanes(), groups * kernel.groupSize);
  }

  private void dropScratch() {
    if (scratch != null) {
      scratch.release();
      scratch = null;
    }
  }

  @Override
  public String compiler(int kernel) {
    List<HandWritten> variants = handles.kernel(kernel).variants;
    return variants.isEmpty() ? "manyplay" : variants.get(0).name();
  }

  @Override
  public boolean demote(int kernel) {
    OpenClKernel failed = handles.kernel(kernel);
    if (failed.variants.size() < 2) {
      return false;
    }
    checkUsable();
    try {
      List<HandWritten> rest = failed.variants.subList(1, failed.variants.size());
      handles.replaceKernel(kernel, buildFirst(failed.program, rest)).release();
      return true;
    } catch (CLException e) {
      throw Jocl.failure(e);
    }
  }

  private boolean busy() {
    return queue.busy() || buildThread.busy();
  }

  private void checkUsable() {
    if (closed) {
      throw new IllegalStateException("the session is closed");
    } else if (busy()) {
      throw new DeviceException(Reason.LOST, "the device never finished its earlier work");
    }
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (!busy()) {
      release();
      return;
    }
    // Releasing waits for the device, which may never answer.
    Thread reaper = Threads.daemon("opencl-release", this::release);
    reaper.start();
    Threads.join(reaper, RELEASE_WAIT_MILLIS);
  }

  private void release() {
    buildThread.release();
    queue.release();
    handles.removeAll(OpenClKernel::release, OpenClBuffer::release);
    dropScratch();
    Jocl.release(() -> CL.clReleaseContext(context));
  }
}
