package dev.manyplay.internal.swarm;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.layers.DenseLayers;
import dev.manyplay.internal.layers.LayerWeights;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Pending;

/** A student's network on one device, and the launches around it. It takes agents in batches. */
final class DeviceStudent {
  /** Each batch is a round trip. A GPU needs few, and a CPU rows that stay in its caches. */
  private static final int MOST_GPU_ROWS = 1 << 22;

  private static final int MOST_CPU_ROWS = 1 << 13;
  private static final int LEAST_ROWS = 1 << 10;

  /** The most agents in a launch. */
  final int rows;

  final SwarmKernel observe;
  final SwarmKernel act;

  private final SwarmBuffers buffers;
  private final DenseLayers layers;
  private final int weights;
  private final int biases;
  private final int pending;

  DeviceStudent(
      Device device, SwarmBuffers buffers, LayerWeights network, boolean walled, int capacity) {
    this.buffers = buffers;
    observe = walled ? SwarmKernel.OBSERVE_AMONG_WALLS : SwarmKernel.OBSERVE;
    act = walled ? SwarmKernel.ACT_AMONG_WALLS : SwarmKernel.ACT;
    long rowBytes =
        DenseLayers.bytesPerRow(network.shape) + (long) Integer.BYTES * Pending.words(walled);
    long fitting = Math.max(LEAST_ROWS, device.memoryBudget() / rowBytes);
    int suited = device.facts().gpu() ? MOST_GPU_ROWS : MOST_CPU_ROWS;
    int most = Math.min(suited, DenseLayers.mostRows(network.shape, false));
    rows = (int) Math.min(fitting, Math.min(capacity, most));
    buffers.control[Control.ROWS] = rows;
    layers = new DenseLayers(device, network.shape, rows, false);
    weights = device.upload(network.weights);
    biases = device.upload(network.biases);
    pending = device.allocate(Kind.INT, rows * Pending.words(walled));
  }

  void propose(int lanes) {
    buffers.launch(
        observe,
        lanes,
        buffers.starts,
        buffers.points,
        buffers.bodies,
        buffers.standings,
        buffers.walls,
        pending,
        layers.inputs());
    layers.forward(buffers.commands, weights, biases, lanes);
  }

  void act(int lanes) {
    buffers.launch(
        act,
        lanes,
        buffers.starts,
        buffers.points,
        buffers.bodies,
        buffers.walls,
        pending,
        layers.inputs(),
        layers.outputs(),
        buffers.motion);
  }

  void label(Device device, int lanes, int samples) {
    buffers.commands.launch(
        SwarmKernel.LABEL.on(device),
        lanes,
        buffers.starts,
        buffers.points,
        buffers.bodies,
        pending,
        layers.inputs(),
        layers.outputs(),
        samples);
  }
}
