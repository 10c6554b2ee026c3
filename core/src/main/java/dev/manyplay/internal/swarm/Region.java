package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Parcel;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import java.util.BitSet;
import java.util.List;

/**
 * One device's part of a swarm. Methods that take a {@link Device} run on its thread, and the
 * others between such calls. After any exception the region is of no more use.
 */
final class Region {
  private static final int MOST_STEPS_IN_A_CHAIN = 16;
  private static final int FEWEST_LANES = 1024;

  /** Agents that other regions moved and this one must see in its next step. */
  final AgentBuffer inbox = new AgentBuffer();

  /** Agents that this region moved and others must see. */
  final AgentBuffer outbox = new AgentBuffer();

  Strip strip = Strip.EVERYWHERE;

  /** The agents that stand in the strip, by the host's count, and that the next step must move. */
  int due;

  /** Since they were last cleared: the time in kernels, and the agent-steps done in it. */
  long kernelNanos;

  long agentSteps;

  private final World world;
  private final boolean shared;
  private final List<Stage> stages;
  private final Buffers buffers;
  private final Chain chain;
  private final long launchNanos;
  private int slots;

  /** The agents that the last step moved here. */
  private int owned;

  /** No more slots than this hold an agent that is not absent. */
  private int present;

  private int expectedParcels;
  private double nanosPerLane;

  /**
   * Builds the kernels and takes the memory.
   *
   * @param shared whether there are other regions
   */
  Region(Device device, World world, int capacity, boolean shared) {
    this.world = world;
    this.shared = shared;
    stages = Buffers.stages(world, shared);
    stages.forEach(stage -> stage.on(device));
    buffers = new Buffers(device, world, capacity, shared);
    chain = buffers.chain;
    launchNanos = device.launchNanos();
    // A cautious guess, which only sizes the first launch.
    nanosPerLane = device.facts().gpu() ? 100 : 10_000;
  }

  /** Queues the pages of the roster that have changed. It must be as recent as this region. */
  void send(Roster roster) {
    slots = roster.size();
    sendPages(roster.changedTraits, buffers.traits, roster.traits, Traits.WORDS);
    sendPages(roster.changedMotion, buffers.motion, roster.motion, Motion.WORDS);
    if (!roster.changedMotion.isEmpty()) {
      present = slots;
      inbox.size = 0;
    }
  }

  /** Returns how many steps of a lone region make one launch of the right length. */
  int stepsPerCall() {
    return (int) Math.max(1, Math.min(MOST_STEPS_IN_A_CHAIN, launchNanos / (nanosPerLane * slots)));
  }

  /** Takes in the inbox, steps, and fills the outbox. Only a lone region takes several steps. */
  void step(Device device, int steps) {
    chain.bind(device, stages);
    if (inbox.size > 0) {
      chain.add(new Command.Write(buffers.parcels, 0, inbox.words, 0, inbox.size * Parcel.WORDS));
      chain.launch(Stage.UNPACK, inbox.size, buffers.parcels, buffers.motion);
      present += inbox.size;
      inbox.size = 0;
    }
    world.describe(chain.control, present);
    strip.describe(chain.control);
    for (int step = 1; step < steps; step++) {
      buffers.sort(slots, present);
      buffers.steer(present);
    }
    buffers.sort(slots, present);
    long moved = 0;
    int first = 0;
    do {
      double affordable = Math.max(FEWEST_LANES, launchNanos / nanosPerLane);
      int lanes = steps > 1 ? present : (int) Math.min(present - first, affordable);
      chain.control[Control.FIRST] = first;
      buffers.steer(lanes);
      first += lanes;
      if (shared && first == present) {
        queuePacking(expectedParcels);
      }
      moved += runTimed(device, (long) lanes * steps, affordable);
    } while (first < present);
    if (moved != (long) steps * due) {
      throw DeviceException.wrongAnswer(
          "a swarm step moved " + moved + " agents of " + (long) steps * due);
    }
    agentSteps += moved;
    owned = due;
    present = owned;
    if (shared) {
      receiveParcels(device, expectedParcels);
      expectedParcels = Math.min(slots, outbox.size + outbox.size / 4 + 64);
    }
  }

  /** Puts every agent that the last step moved here into the outbox. */
  AgentBuffer packAll(Device device) {
    chain.bind(device, stages);
    putReal(chain.control, Control.PRIVATE_FROM, Float.POSITIVE_INFINITY);
    queuePacking(owned);
    chain.run(device);
    receiveParcels(device, owned);
    if (outbox.size != owned) {
      throw DeviceException.wrongAnswer(
          "a swarm's region gave back " + outbox.size + " agents of " + owned);
    }
    return outbox;
  }

  /** Reads the motion of all slots from a lone region. */
  float[] read(Device device, float[] motion) {
    int last = slots * Motion.WORDS - 1;
    motion[last] = Float.NaN;
    chain.add(new Command.Read(buffers.motion, 0, motion, 0, last + 1));
    chain.run(device);
    if (Float.isNaN(motion[last])) {
      throw DeviceException.wrongAnswer("a swarm's agents were not read back");
    }
    return motion;
  }

  private long runTimed(Device device, long lanes, double affordable) {
    long begun = System.nanoTime();
    long inKernels = chain.run(device).kernelNanos();
    long nanos = inKernels > 0 ? inKernels : System.nanoTime() - begun;
    kernelNanos += nanos;
    // A short last slice is mostly overhead, and says little about a lane.
    if (lanes > 0 && lanes >= Math.min(present, affordable / 2)) {
      nanosPerLane = (double) nanos / lanes;
    }
    return chain.moved();
  }

  /** Reads a guess at the parcels in the same round trip as their count. */
  private void queuePacking(int guess) {
    chain.launch(Stage.PACK, slots, buffers.motion, buffers.parcels);
    queueParcels(0, guess);
  }

  private void receiveParcels(Device device, int guess) {
    outbox.size = chain.packed();
    if (outbox.size < 0 || outbox.size > owned) {
      throw DeviceException.wrongAnswer(
          "a swarm's region packed " + outbox.size + " agents of " + owned);
    }
    if (outbox.size > guess) {
      queueParcels(guess, outbox.size);
      chain.run(device);
    }
    if (!outbox.arePlausible(slots)) {
      throw DeviceException.wrongAnswer("a swarm's region packed an agent that cannot be");
    }
  }

  private void queueParcels(int from, int to) {
    if (to > from) {
      outbox.reserve(to);
      int at = from * Parcel.WORDS;
      chain.add(new Command.Read(buffers.parcels, at, outbox.words, at, to * Parcel.WORDS - at));
    }
  }

  private void sendPages(BitSet pages, int buffer, Object array, int words) {
    for (int page = pages.nextSetBit(0); page >= 0; ) {
      int end = pages.nextClearBit(page);
      int from = page * Roster.PAGE * words;
      int to = Math.min(end * Roster.PAGE, slots) * words;
      if (to > from) {
        chain.add(new Command.Write(buffer, from, array, from, to - from));
      }
      page = pages.nextSetBit(end);
    }
  }
}
