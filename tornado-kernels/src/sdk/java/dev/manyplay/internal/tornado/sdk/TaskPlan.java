package dev.manyplay.internal.tornado.sdk;

import java.lang.reflect.Field;
import java.util.List;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.ImmutableTaskGraph;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionPlan;
import uk.ac.manchester.tornado.api.WorkerGrid1D;
import uk.ac.manchester.tornado.api.common.Access;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;
import uk.ac.manchester.tornado.runtime.common.XPUDeviceBufferState;
import uk.ac.manchester.tornado.runtime.graph.TornadoExecutionContext;
import uk.ac.manchester.tornado.runtime.tasks.TornadoTaskGraph;

/**
 * The execution plan of a task graph with one task, kept for all launches of a kernel.
 *
 * <p>TornadoVM's API ties a plan to its arrays for good. Here those are stand-ins, and each launch
 * points their device state at the real buffers, which takes access to private fields.
 */
final class TaskPlan {
  private final TornadoExecutionPlan plan;
  private final WorkerGrid1D grid;
  private final int groupSize;
  private final List<XPUDeviceBufferState> arguments;

  /** TornadoVM adds a result for each execution and never drops one. */
  private final List<?> results;

  TaskPlan(SdkDevice device, TaskGraph graph, List<Object> standIns) {
    groupSize = device.groupSize();
    grid = new WorkerGrid1D(groupSize);
    grid.setLocalWork(groupSize, 1, 1);
    ImmutableTaskGraph snapshot = graph.snapshot();
    plan = new TornadoExecutionPlan(snapshot);
    plan.withDevice(device.tornado())
        .withCompilerFlags(TornadoVMBackendType.OPENCL, device.compilerFlags())
        .withGridScheduler(
            new GridScheduler(graph.getTaskGraphName() + "." + TaskBuilder.ID, grid));
    Object copy = field(ImmutableTaskGraph.class, "taskGraph", snapshot);
    Object implementation = field(TaskGraph.class, "taskGraphImpl", copy);
    TornadoExecutionContext context =
        (TornadoExecutionContext) field(TornadoTaskGraph.class, "executionContext", implementation);
    arguments =
        standIns.stream()
            .map(array -> context.getLocalStateObject(array, Access.READ_WRITE))
            .map(state -> state.getDataObjectState().getDeviceBufferState(device.tornado()))
            .toList();
    results = (List<?>) field(TornadoExecutionPlan.class, "planResults", plan);
  }

  private static Object field(Class<?> type, String name, Object owner) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this TornadoVM has no " + type.getSimpleName() + "." + name, e);
    }
  }

  /** Returns the work-items that a launch has: whole groups, and at least one. */
  int workItems(int lanes) {
    return Math.max(1, (lanes + groupSize - 1) / groupSize) * groupSize;
  }

  /** Runs the task and waits for it. The first run compiles it. */
  void execute(int lanes, List<SdkBuffer> buffers) {
    for (int i = 0; i < arguments.size(); i++) {
      arguments.get(i).setXPUBuffer(buffers.get(i).memory);
      arguments.get(i).setLockBuffer(true);
    }
    grid.setGlobalWork(workItems(lanes), 1, 1);
    plan.execute();
    results.clear();
  }

  void release() {
    // Otherwise TornadoVM would free buffers that are not its own.
    arguments.forEach(argument -> argument.setXPUBuffer(null));
    plan.freeDeviceMemory();
  }
}
