package dev.manyplay.internal.swarm;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Sample;
import java.util.Objects;

/**
 * A small swarm without walls that lives on one device, for one run of a job. Between its steps it
 * gives a {@link Sample} of every agent. Used on that device's thread.
 */
public final class SampledSwarm {
  /** No more than a launch always takes, and than a network always has rows for. */
  public static final int MOST_AGENTS = 1 << 10;

  private final Subdomain subdomain;
  private final DeviceStudent student;
  private final int agents;
  private final int buffer;
  private final int[] samples;

  /** Takes a world with a student, and a store that nothing has read yet. */
  public SampledSwarm(Device device, World world, AgentStore store, double spotCheckShare) {
    agents = store.size();
    if (agents > MOST_AGENTS || world.walled) {
      throw new IllegalArgumentException("only a small swarm without walls can be sampled");
    }
    subdomain = new Subdomain(device, world, store, null, agents, false, spotCheckShare);
    student = Objects.requireNonNull(subdomain.buffers.student);
    SwarmKernel.LABEL.on(device);
    samples = new int[agents * Sample.WORDS];
    buffer = device.allocate(Kind.INT, samples.length);
    subdomain.due = agents;
    subdomain.checkable = true;
    subdomain.send(store.traits);
  }

  /**
   * Takes a few steps, and returns how the agents then stand, by slot, in an array that it reuses.
   */
  public int[] advance(Device device, int steps) {
    subdomain.advance(device, steps);
    SwarmBuffers buffers = subdomain.buffers;
    CommandList commands = buffers.commands;
    buffers.sort(agents, agents);
    student.propose(agents);
    student.label(device, agents, buffer);
    samples[samples.length - 1] = Float.floatToIntBits(Float.NaN);
    commands.read(buffer, 0, samples, 0, samples.length);
    commands.run();
    if (commands.reply(Control.LABELLED) != agents
        || Float.isNaN(Float.intBitsToFloat(samples[samples.length - 1]))) {
      throw DeviceException.wrongAnswer("a sample of a swarm left out an agent");
    }
    return samples;
  }
}
