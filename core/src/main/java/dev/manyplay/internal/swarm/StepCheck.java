package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Probe;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import dev.manyplay.internal.swarm.kernel.SteeringKernel;

/**
 * Spot checks of one subdomain's steps. The agents in a square around a random one come back with a
 * step, and the JVM sorts them anew and steers those whose neighbours are all among them.
 */
final class StepCheck {
  private static final int MOST_PROBED = 1024;
  private static final int MOST_REPLAYED = 4;

  /** Half of the square's side, in neighbour distances. It shrinks while a pile overfills it. */
  private static final float FULL_REACH = 1.5f;

  /** Room for the rounding of distances. */
  private static final double SAFE = 0.999;

  private final World world;
  private final SwarmBuffers buffers;
  private final double share;
  private final int buffer;
  private final int[] probes = new int[MOST_PROBED * Probe.WORDS];
  private final float[] centre = new float[2];
  private float reach;

  /** The nanoseconds that checks may still take. The first needs none. */
  private double credit;

  /**
   * @param share the part of the kernels' time that checks may take
   */
  StepCheck(Device device, World world, SwarmBuffers buffers, double share) {
    this.world = world;
    this.buffers = buffers;
    this.share = share;
    buffer = device.allocate(Kind.INT, probes.length);
    reach = FULL_REACH * world.margin;
  }

  void earn(long kernelNanos) {
    credit += share * kernelNanos;
  }

  boolean isDue() {
    return share > 0 && credit >= 0;
  }

  /** Queues the probe after a step that moved so many agents, of so many places at most. */
  void queue(Device device, int moved, int places) {
    buffers.control[Control.PROBE_PLACE] = Math.floorMod(RandomStream.mix(device.nonce()), moved);
    putReal(buffers.control, Control.PROBE_REACH, reach);
    buffers.probe(places, buffer);
    buffers.commands.read(buffer, 0, probes, 0, Math.min(places, MOST_PROBED) * Probe.WORDS);
    buffers.commands.read(buffers.points, 2 * buffers.control[Control.PROBE_PLACE], centre, 0, 2);
  }

  /** Replays the probe of the last run. The store's traits must be those of its step. */
  void compare(Device device, AgentStore store) {
    long start = System.nanoTime();
    int count = buffers.commands.reply(Control.PROBED);
    if (count > MOST_PROBED) {
      reach /= 2;
    } else {
      HostCrowd crowd = rebuild(device, store, count);
      int replayed = 0;
      for (int place = 0; place < count && replayed < MOST_REPLAYED; place++) {
        int agent = crowd.order[place];
        if (probes[agent * Probe.WORDS + Probe.MOVED] != 0 && hasAllNeighbours(agent, count)) {
          crowd.steer(place);
          compareAgent(device, crowd, place);
          replayed++;
        }
      }
      if (replayed > 0) {
        device.countSpotCheck();
      }
      reach = count < MOST_PROBED / 8 ? Math.min(2 * reach, FULL_REACH * world.margin) : reach;
    }
    credit = Math.min(0, credit) - (double) (System.nanoTime() - start);
  }

  private HostCrowd rebuild(Device device, AgentStore store, int count) {
    if (count < 1) {
      throw wrong(device, "a swarm's spot check found no agent");
    }
    float[] motion = new float[count * Motion.WORDS];
    int[] traits = new int[count * Traits.WORDS];
    for (int agent = 0; agent < count; agent++) {
      int slot = probes[agent * Probe.WORDS + Probe.SLOT];
      if (slot < 0
          || slot >= store.size()
          || !Float.isFinite(before(agent, Motion.X) + before(agent, Motion.Y))) {
        throw wrong(device, "a swarm's spot check found an agent that cannot be");
      }
      System.arraycopy(
          store.traits, slot * Traits.WORDS, traits, agent * Traits.WORDS, Traits.WORDS);
      for (int i = 0; i < Motion.WORDS; i++) {
        motion[agent * Motion.WORDS + i] = before(agent, i);
      }
    }
    HostCrowd crowd = new HostCrowd(world, count, motion, traits);
    // Only the device has the flow fields.
    for (int place = 0; place < count && buffers.flow != null; place++) {
      int at = crowd.order[place] * Probe.WORDS;
      crowd.bodies[place * Body.WORDS + Body.WISH_X] = probes[at + Probe.WISH_X];
      crowd.bodies[place * Body.WORDS + Body.WISH_Y] = probes[at + Probe.WISH_Y];
    }
    return crowd;
  }

  private boolean hasAllNeighbours(int agent, int count) {
    double x = before(agent, Motion.X);
    double y = before(agent, Motion.Y);
    double room = SAFE * reach - Math.max(Math.abs(x - centre[0]), Math.abs(y - centre[1]));
    if (room >= world.margin || room <= 0) {
      return room > 0;
    }
    int within = 0;
    for (int other = 0; other < count; other++) {
      double dx = before(other, Motion.X) - x;
      double dy = before(other, Motion.Y) - y;
      within += other != agent && dx * dx + dy * dy < SAFE * room * room ? 1 : 0;
    }
    return within >= SteeringKernel.MAX_NEIGHBOURS;
  }

  private void compareAgent(Device device, HostCrowd crowd, int place) {
    int agent = crowd.order[place];
    for (int i = 0; i < Motion.WORDS; i++) {
      int expected = Float.floatToRawIntBits(crowd.motion[agent * Motion.WORDS + i]);
      if (probes[agent * Probe.WORDS + Probe.AFTER + i] != expected) {
        int id = crowd.bodies[place * Body.WORDS + Body.ID];
        throw wrong(device, "the step of agent " + id + " differs from its replay on the JVM");
      }
    }
  }

  private float before(int agent, int word) {
    return real(probes, agent * Probe.WORDS + Probe.BEFORE + word);
  }

  /** After an interrupt the caller may be editing the store, so a mismatch proves nothing. */
  private static DeviceException wrong(Device device, String message) {
    device.checkWanted();
    return DeviceException.wrongAnswer(message);
  }
}
