package dev.manyplay.internal.tornado.sdk;

import dev.manyplay.internal.compiler.opencl.OpenClEmitter;
import dev.manyplay.internal.compiler.opencl.OpenClSource;
import dev.manyplay.internal.compiler.optimize.Optimizer;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.ir.HandWritten;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.tornado.TornadoDriver;
import dev.manyplay.internal.tornado.WorkFolder;
import dev.manyplay.internal.tornado.generate.KernelClass;
import dev.manyplay.internal.tornado.generate.LaunchHeader;
import dev.manyplay.internal.tornado.generate.PrebuiltSource;
import dev.manyplay.internal.tornado.generate.UnsupportedProgramException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import uk.ac.manchester.tornado.api.TaskGraph;

/** A program on a device: compiled by TornadoVM if it can be, and else a prebuilt task. */
final class SdkKernel {
  private static final String TORNADOVM = "tornadovm";

  /** Keeps the index of the parallel loop, which grows by the width of a launch, from wrapping. */
  private static final int MAX_LANES = 1 << 29;

  private static int graphs;

  private final SdkDevice device;
  private final WorkFolder folder;
  private final Program program;
  private final SdkBuffer header;
  private final List<SdkBuffer> tables = new ArrayList<>();
  private int[] headerContents;
  private @Nullable TaskPlan plan;
  private String compiler = TORNADOVM;
  private int scratchBytesPerLane;
  private @Nullable SdkBuffer scratch;

  SdkKernel(SdkDevice device, WorkFolder folder, Program program) {
    this.device = device;
    this.folder = folder;
    this.program = program;
    headerContents = LaunchHeader.of(0, 0, new int[program.buffers().size()]);
    header = SdkBuffer.of(device, headerContents);
    try {
      for (Kind kind : KernelClass.tableKinds(program)) {
        tables.add(SdkBuffer.of(device, Objects.requireNonNull(program.tables().get(kind))));
      }
      if (program.isHandWritten()) {
        prebuildHandWritten();
      } else {
        compile();
      }
    } catch (DeviceException e) {
      release();
      throw e;
    }
  }

  private void compile() {
    try {
      device.checkSuitsGeneratedCode(program);
      TaskGraph graph = newGraph();
      String name = graph.getTaskGraphName();
      folder.write(name + ".class", new KernelClass(program, name).bytes());
      build(graph, TaskBuilder.addGenerated(graph, name));
    } catch (RuntimeException | Error e) {
      // TornadoVM reports what it cannot compile with exceptions and errors of many kinds.
      prebuild(
          e instanceof UnsupportedProgramException ? String.valueOf(e.getMessage()) : e.toString());
    } finally {
      folder.clear();
    }
  }

  /** A prebuilt task has no local memory and its arrays are not aligned, so one variant suits. */
  private void prebuildHandWritten() {
    compiler = "prebuilt";
    HandWritten variant =
        program.handWritten().stream()
            .filter(one -> one.suits() == HandWritten.Suits.ALL)
            .findFirst()
            .orElseThrow();
    prebuild(OpenClSource.of(program, variant));
  }

  private void prebuild(String reason) {
    compiler = "manyplay" + TornadoDriver.BECAUSE + reason;
    prebuild(OpenClEmitter.emit(Optimizer.optimize(program), device.prebuiltTarget()));
  }

  private void prebuild(OpenClSource source) {
    scratchBytesPerLane = source.scratchBytesPerLane();
    TaskGraph graph = newGraph();
    String text = PrebuiltSource.wrap(program, source, SdkBuffer.HEADER_BYTES);
    Path file =
        folder.write(graph.getTaskGraphName() + ".cl", text.getBytes(StandardCharsets.UTF_8));
    int arguments =
        1 + program.buffers().size() + tables.size() + Integer.signum(scratchBytesPerLane);
    try {
      build(graph, TaskBuilder.addPrebuilt(graph, file, arguments));
    } catch (DeviceException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      throw new DeviceException(
          Reason.BUILD_FAILED, "TornadoVM cannot build " + program.name() + ": " + e, e);
    } finally {
      folder.clear();
    }
  }

  private static TaskGraph newGraph() {
    return new TaskGraph("ManyplayKernel" + graphs++);
  }

  /** Compiles by launching no lanes: a precompiled plan fails once any other plan is closed. */
  private void build(TaskGraph graph, List<Object> standIns) {
    dropPlan();
    plan = new TaskPlan(device, graph, standIns);
    run(0, 0, Collections.nCopies(program.buffers().size(), header));
  }

  String compiler() {
    return compiler;
  }

  boolean demote() {
    if (!compiler.equals(TORNADOVM)) {
      return false;
    }
    prebuild("TornadoVM's code failed the self-test");
    return true;
  }

  void launch(int lanes, List<SdkBuffer> buffers) {
    long slice = MAX_LANES;
    if (scratchBytesPerLane > 0) {
      long groups = device.maxScratchBytes() / scratchBytesPerLane / device.groupSize();
      slice = Math.max(1, groups) * device.groupSize();
    }
    for (long first = 0; first < lanes; first += slice) {
      run((int) first, (int) Math.min(slice, lanes - first), buffers);
    }
  }

  private void run(int first, int lanes, List<SdkBuffer> buffers) {
    TaskPlan current = Objects.requireNonNull(plan);
    int[] lengths = buffers.stream().mapToInt(buffer -> buffer.length).toArray();
    int[] contents = LaunchHeader.of(first, lanes, lengths);
    if (!Arrays.equals(contents, headerContents)) {
      header.write(0, contents, 0, contents.length);
      headerContents = contents;
    }
    List<SdkBuffer> arguments = new ArrayList<>(List.of(header));
    arguments.addAll(buffers);
    arguments.addAll(tables);
    if (scratchBytesPerLane > 0) {
      arguments.add(scratch(Math.multiplyExact(current.workItems(lanes), scratchBytesPerLane)));
    }
    current.execute(lanes, arguments);
  }

  private SdkBuffer scratch(int bytes) {
    if (scratch == null || scratch.length < bytes) {
      dropScratch();
      scratch = new SdkBuffer(device, Kind.BYTE, bytes);
    }
    return scratch;
  }

  private void dropScratch() {
    if (scratch != null) {
      scratch.release();
      scratch = null;
    }
  }

  private void dropPlan() {
    if (plan != null) {
      plan.release();
      plan = null;
    }
  }

  void release() {
    dropPlan();
    dropScratch();
    header.release();
    tables.forEach(SdkBuffer::release);
  }
}
