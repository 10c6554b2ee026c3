package dev.manyplay.internal.swarm;

import dev.manyplay.internal.layers.HostLayers;
import dev.manyplay.internal.layers.LayerWeights;
import dev.manyplay.internal.swarm.kernel.ControllerKernels;
import dev.manyplay.internal.swarm.kernel.GridKernels;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Pending;
import dev.manyplay.internal.swarm.kernel.Observation;
import dev.manyplay.internal.swarm.kernel.SteeringKernel;

/** A small crowd, sorted into its grid by the kernels' own code as plain Java. */
final class HostCrowd {
  final World world;
  final int[] control = new int[Control.WORDS];
  final float[] motion;
  final int[] starts;
  final int[] order;
  final float[] points;
  final int[] bodies;
  final int[] standings;

  HostCrowd(World world, int agents, float[] motion, int[] traits) {
    this.world = world;
    this.motion = motion;
    world.describe(control, agents);
    Strip.EVERYWHERE.describe(control);
    control[Control.PRIORITIES] = 1;
    control[Control.STANDINGS] = 1;
    int[] counts = new int[control[Control.BUCKETS]];
    starts = new int[counts.length + 1];
    order = new int[agents];
    points = new float[2 * agents];
    bodies = new int[Body.WORDS * agents];
    standings = new int[agents];
    for (int slot = 0; slot < agents; slot++) {
      GridKernels.count(slot, control, motion, counts);
    }
    for (int bucket = 0; bucket < counts.length; bucket++) {
      starts[bucket + 1] = starts[bucket] + counts[bucket];
    }
    for (int slot = 0; slot < agents; slot++) {
      GridKernels.place(slot, control, motion, counts, starts, order);
    }
    for (int place = 0; place < agents; place++) {
      GridKernels.gather(place, control, starts, order, motion, traits, points, bodies, standings);
    }
  }

  /** Moves the agent at a place in grid order. */
  void steer(int place) {
    control[Control.FIRST] = place;
    Student student = world.steeringStudent();
    if (student == null) {
      SteeringKernel.Workspace work = new SteeringKernel.Workspace(world.walled, true);
      SteeringKernel.steer(
          0, work, control, starts, points, bodies, standings, world.walls, motion);
      return;
    }
    control[Control.ROWS] = 1;
    ControllerKernels work = new ControllerKernels(world.walled);
    int[] pending = new int[Pending.words(world.walled)];
    byte[] inputs = new byte[Observation.INPUTS];
    short[] outputs = new short[Observation.ROW_OUTPUTS];
    ControllerKernels.observe(
        0, work, control, starts, points, bodies, standings, world.walls, pending, inputs);
    LayerWeights network = student.network;
    new HostLayers(network.shape, network.weights, network.biases).evaluate(inputs, 0, outputs, 0);
    ControllerKernels.act(
        0, work, control, starts, points, bodies, world.walls, pending, inputs, outputs, motion);
  }
}
