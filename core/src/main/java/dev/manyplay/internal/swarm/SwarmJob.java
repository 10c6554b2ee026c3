package dev.manyplay.internal.swarm;

import dev.manyplay.internal.schedule.DeviceGroup;
import dev.manyplay.internal.schedule.ResidentJob;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The subdomains of a swarm, one on each device, stepped together. The store is the checkpoint. */
final class SwarmJob implements ResidentJob {
  /** The age of a checkpoint at which a lone subdomain begins the next. */
  private static final int CHECKPOINT_AGE = 160;

  private final DeviceGroup devices;
  private final World world;
  private final AgentStore store;
  private final TraitJournal journal;
  private final List<Subdomain> subdomains;

  /** Null if there are several subdomains. */
  private final @Nullable Readback readback;

  private boolean started;

  // The steps of the devices, of the store, and of the checkpoint under way.
  private long reached;
  private long checkpointed;
  private long begun;

  // The words of the positions after the last step that are on the host, and whether any were asked
  // for.
  private int positionWords;
  private boolean wantedPositions;

  SwarmJob(
      DeviceGroup devices,
      World world,
      AgentStore store,
      TraitJournal journal,
      @Nullable Routes routes,
      int capacity) {
    this.devices = devices;
    this.world = world;
    this.store = store;
    this.journal = journal;
    subdomains =
        devices.callAll(
            0,
            i ->
                device ->
                    new Subdomain(
                        device,
                        world,
                        store,
                        routes,
                        capacity,
                        isShared(),
                        devices.spotCheckShare(i)));
    readback = subdomains.get(0).readback;
  }

  @Override
  public long step(long from, long most) {
    checkpointed = started ? checkpointed : from;
    sendChanges();
    Subdomain first = subdomains.get(0);
    if (first.lacksFields()) {
      devices.run(i -> 0, (i, device) -> subdomains.get(i).computeFields(device));
    }
    long unedited = journal.stepsToNextEdit(from);
    int steps = isShared() ? 1 : (int) Math.min(Math.min(most, unedited), first.stepsPerCall());
    for (Subdomain subdomain : subdomains) {
      subdomain.edits = journal.before(from);
      subdomain.checkable = unedited == Long.MAX_VALUE;
    }
    if (readback != null && !readback.isUnderWay() && from - checkpointed >= CHECKPOINT_AGE) {
      readback.beginCheckpoint(store);
      begun = from;
    }
    first.prefetches = wantedPositions;
    devices.run(
        i -> (long) steps * subdomains.get(i).due,
        (i, device) -> subdomains.get(i).advance(device, steps));
    reached = from + steps;
    positionWords = first.prefetches ? Math.min(2 * store.size(), Readback.PIECE_WORDS) : 0;
    wantedPositions = false;
    if (readback == null) {
      subdomains.forEach(this::route);
    } else if (readback.commitTo(store)) {
      noteCheckpoint(begun);
    }
    return steps;
  }

  @Override
  public void checkpoint() {
    if (readback == null) {
      List<AgentBuffer> crowds = devices.callAll(0, i -> subdomains.get(i)::packAll);
      crowds.forEach(crowd -> crowd.unpackInto(store.motion));
    } else {
      readback.beginCheckpoint(store);
      read(() -> readback.queueSlice(Readback.CHECKPOINT_SPAN), () -> {});
      readback.commitTo(store);
    }
    noteCheckpoint(reached);
  }

  @Override
  public long checkpointedStep() {
    return checkpointed;
  }

  /**
   * Copies each slot's position or velocity from the device. With several, it returns false
   * instead.
   */
  boolean copyMotion(int pair, float[] into) {
    if (readback == null) {
      return false;
    }
    int words = 2 * store.size();
    int copied = 0;
    // A device that was given up may still write, so it never gets the caller's array.
    for (int next = pair == Motion.X ? positionWords : 0;
        next < words;
        next += Readback.PIECE_WORDS) {
      int from = copied;
      int to = next;
      read(
          () -> readback.queuePairs(pair, store.size(), to),
          () -> System.arraycopy(readback.pairs, from, into, from, to - from));
      copied = to;
    }
    System.arraycopy(readback.pairs, copied, into, copied, words - copied);
    positionWords = pair == Motion.X ? words : 0;
    wantedPositions |= pair == Motion.X;
    return true;
  }

  private void read(Runnable queue, Runnable meanwhile) {
    devices.runOnFirst(0, device -> subdomains.get(0).read(device, queue), meanwhile);
  }

  private void noteCheckpoint(long step) {
    checkpointed = step;
    journal.forgetBefore(step);
  }

  /** The next step sends every agent again, and cuts the strips anew. */
  @Override
  public void rebalance() {
    store.changedMotion.set(0, pages());
  }

  private boolean isShared() {
    return devices.size() > 1;
  }

  private int pages() {
    return (store.size() + AgentStore.PAGE - 1) / AgentStore.PAGE;
  }

  private void sendChanges() {
    int[] traits = started ? store.traits : journal.undone(store);
    if (!started) {
      store.changedTraits.set(0, pages());
      store.changedMotion.set(0, pages());
      started = true;
    }
    if (isShared() && !store.changedMotion.isEmpty()) {
      // Every device gets every agent, and forgets those that it does not see.
      store.changedMotion.set(0, pages());
      List<Strip> strips = Strip.divide(store.motion, store.size(), devices.shares(), world.margin);
      for (int i = 0; i < strips.size(); i++) {
        subdomains.get(i).strip = strips.get(i);
        subdomains.get(i).due = strips.get(i).countHeld(store.motion, store.size());
      }
    } else if (!isShared()) {
      subdomains.get(0).due = store.size();
    }
    subdomains.forEach(subdomain -> subdomain.send(traits));
    store.changedMotion.clear();
    store.changedTraits.clear();
  }

  private void route(Subdomain sender) {
    AgentBuffer outbox = sender.outbox;
    for (Subdomain receiver : subdomains) {
      if (receiver == sender) {
        continue;
      }
      Strip strip = receiver.strip;
      for (int agent = 0; agent < outbox.size; agent++) {
        float coordinate = outbox.coordinate(agent, strip.axis());
        if (strip.sees(coordinate)) {
          receiver.inbox.add(outbox, agent);
        }
        if (strip.holds(coordinate)) {
          receiver.due++;
          sender.due--;
        }
      }
    }
  }
}
