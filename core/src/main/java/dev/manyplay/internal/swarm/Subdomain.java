package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.LaunchSizer;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.PackedAgent;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One device's part of a swarm. Methods that take a {@link Device} run on its thread, and the
 * others between such calls. After any exception the subdomain is of no more use.
 */
final class Subdomain {
  private static final int MOST_STEPS_AT_ONCE = 16;
  private static final int FEWEST_LANES = 1024;

  /** Agents that other subdomains moved and this one must see in its next step. */
  final AgentBuffer inbox = new AgentBuffer();

  /** Agents that this subdomain moved and others must see. */
  final AgentBuffer outbox = new AgentBuffer();

  final SwarmBuffers buffers;

  Strip strip = Strip.EVERYWHERE;

  /** The agents that stand in the strip, by the host's count, and that the next step must move. */
  int due;

  /** The edits that come before the next step. */
  TraitJournal.@Nullable Batch edits;

  /** Whether the store's traits are those of the next steps, which in a replay they may not be. */
  boolean checkable;

  /** Whether the next steps bring the first piece of the positions with them. */
  boolean prefetches;

  /** Null if there are other subdomains. */
  final @Nullable Readback readback;

  private final World world;
  private final AgentStore store;
  private final boolean shared;
  private final StepCheck check;
  private final CommandList commands;

  /** Its unit is one lane of one step. */
  private final LaunchSizer sizer;

  private int slots;

  /** The agents that the last step moved here. */
  private int owned;

  /** No more slots than this hold an agent that is not absent. */
  private int present;

  private int expectedPacked;

  // The lanes that have steered and the agents that they moved, while a step is under way.
  private int steered;
  private long moved;

  /**
   * Builds the kernels and takes the memory.
   *
   * @param shared whether there are other subdomains
   */
  Subdomain(
      Device device,
      World world,
      AgentStore store,
      @Nullable Routes routes,
      int capacity,
      boolean shared,
      double checkShare) {
    this.world = world;
    this.store = store;
    this.shared = shared;
    buffers = new SwarmBuffers(device, world, routes, capacity, shared);
    buffers.suit(store);
    buffers.bind(device);
    readback = shared ? null : new Readback(device, buffers, capacity);
    check = new StepCheck(device, world, buffers, checkShare);
    commands = buffers.commands;
    sizer = device.newSizer(FEWEST_LANES, LaunchSizer.USUAL_GROWTH);
  }

  /**
   * Queues the pages that have changed. The store's motion must be as recent as this subdomain's.
   */
  void send(int[] traits) {
    slots = store.size();
    buffers.suit(store);
    sendPages(store.changedTraits, buffers.traits, traits, Traits.WORDS);
    sendPages(store.changedMotion, buffers.motion, store.motion, Motion.WORDS);
    if (!store.changedMotion.isEmpty()) {
      present = slots;
      inbox.size = 0;
    }
  }

  boolean lacksFields() {
    return buffers.flow != null && !buffers.flow.isCurrent();
  }

  /** Works on the missing flow fields, and returns whether it must be called again. */
  boolean computeFields(Device device) {
    return buffers.flow != null && buffers.flow.advance(device);
  }

  /** Returns how many steps of a lone subdomain make one launch of the right length. */
  int stepsPerCall() {
    long most = slots > buffers.mostLanes() ? 1 : MOST_STEPS_AT_ONCE;
    return (int) Math.max(1, Math.min(most, sizer.limit() / slots));
  }

  /**
   * Takes in the inbox, steps, and fills the outbox. Only a lone subdomain takes several steps.
   *
   * @return whether it must be called again, because one step is too long for one launch
   */
  boolean advance(Device device, int steps) {
    buffers.bind(device);
    if (steered == 0) {
      begin(steps);
    }
    int left = Math.min(present - steered, buffers.mostLanes());
    int lanes = steps > 1 ? present : (int) Math.min(left, sizer.limit());
    buffers.control[Control.FIRST] = steered;
    buffers.steer(lanes);
    steered += lanes;
    boolean checks = steered == present && due > 0 && checkable && check.isDue();
    if (checks) {
      check.queue(device, due, present);
    }
    if (steered == present && readback == null) {
      queuePacking(expectedPacked);
    } else if (steered == present && readback != null && prefetches) {
      readback.queuePairs(Motion.X, slots, 0);
    }
    long nanos = run();
    check.earn(nanos);
    if (checks) {
      check.compare(device, store);
    }
    if (lanes > 0) {
      sizer.record((long) lanes * steps, nanos);
    }
    for (int stripe = 0; stripe < Control.STRIPES; stripe++) {
      moved += commands.reply(Control.MOVED + stripe * Control.STRIPE_WORDS);
    }
    if (steered < present) {
      return true;
    }
    finish(steps);
    return false;
  }

  /** Queues all that comes before the steering of the last step. */
  private void begin(int steps) {
    if (edits != null) {
      buffers.edit(edits);
    }
    if (readback != null) {
      readback.queueSlice(steps);
    }
    if (inbox.size > 0) {
      commands.write(buffers.packed, 0, inbox.words, 0, inbox.size * PackedAgent.WORDS);
      buffers.launch(SwarmKernel.UNPACK, inbox.size, buffers.packed, buffers.motion);
      present += inbox.size;
      inbox.size = 0;
    }
    world.describe(buffers.control, present);
    strip.describe(buffers.control);
    for (int step = 1; step < steps; step++) {
      buffers.sort(slots, present);
      buffers.steer(present);
    }
    buffers.sort(slots, present);
  }

  private void finish(int steps) {
    if (moved != (long) steps * due) {
      throw DeviceException.wrongAnswer(
          "a swarm step moved " + moved + " agents of " + (long) steps * due);
    }
    steered = 0;
    moved = 0;
    owned = due;
    present = owned;
    if (shared) {
      receivePacked(expectedPacked);
      expectedPacked = Math.min(slots, outbox.size + outbox.size / 4 + 64);
    }
  }

  /** Puts every agent that the last step moved here into the outbox. */
  AgentBuffer packAll(Device device) {
    buffers.bind(device);
    putReal(buffers.control, Control.PRIVATE_FROM, Float.POSITIVE_INFINITY);
    queuePacking(owned);
    commands.run();
    receivePacked(owned);
    if (outbox.size != owned) {
      throw DeviceException.wrongAnswer(
          "a swarm's subdomain gave back " + outbox.size + " agents of " + owned);
    }
    return outbox;
  }

  /** Queues something of a lone subdomain's {@link #readback}, and runs it. */
  boolean read(Device device, Runnable queue) {
    buffers.bind(device);
    queue.run();
    run();
    return false;
  }

  private long run() {
    long nanos = commands.run();
    if (readback != null) {
      readback.confirm();
    }
    return nanos;
  }

  /** Reads a guess at the packed agents in the same round trip as their count. */
  private void queuePacking(int guess) {
    buffers.launch(SwarmKernel.PACK, slots, buffers.motion, buffers.packed);
    queueRead(0, guess);
  }

  private void receivePacked(int guess) {
    outbox.size = commands.reply(Control.PACKED);
    if (outbox.size < 0 || outbox.size > owned) {
      throw DeviceException.wrongAnswer(
          "a swarm's subdomain packed " + outbox.size + " agents of " + owned);
    }
    if (outbox.size > guess) {
      queueRead(guess, outbox.size);
      commands.run();
    }
    if (!outbox.arePlausible(slots)) {
      throw DeviceException.wrongAnswer("a swarm's subdomain packed an agent that cannot be");
    }
  }

  private void queueRead(int from, int to) {
    if (to > from) {
      outbox.reserve(to);
      int at = from * PackedAgent.WORDS;
      commands.read(buffers.packed, at, outbox.words, at, to * PackedAgent.WORDS - at);
    }
  }

  private void sendPages(BitSet pages, int buffer, Object array, int words) {
    for (int page = pages.nextSetBit(0); page >= 0; ) {
      int end = pages.nextClearBit(page);
      int from = page * AgentStore.PAGE * words;
      int to = Math.min(end * AgentStore.PAGE, slots) * words;
      if (to > from) {
        commands.write(buffer, from, array, from, to - from);
      }
      page = pages.nextSetBit(end);
    }
  }
}
