package dev.manyplay.internal.swarm;

import dev.manyplay.internal.schedule.DeviceGroup;
import dev.manyplay.internal.schedule.ResidentJob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The subdomains of a swarm, one on each device, stepped together. The store is the checkpoint. */
final class SwarmJob implements ResidentJob {
  private final DeviceGroup devices;
  private final World world;
  private final AgentStore store;
  private final List<Subdomain> subdomains;

  /** A lone subdomain is read into this, so that a failed read leaves the checkpoint whole. */
  private float[] spare = new float[0];

  SwarmJob(
      DeviceGroup devices, World world, AgentStore store, @Nullable Routes routes, int capacity) {
    this.devices = devices;
    this.world = world;
    this.store = store;
    subdomains =
        devices.callAll(
            0, i -> device -> new Subdomain(device, world, routes, capacity, isShared()));
    store.changedTraits.set(0, pages());
    store.changedMotion.set(0, pages());
  }

  @Override
  public long step(long from, long most) {
    sendChanges();
    if (subdomains.get(0).lacksFields()) {
      devices.run(i -> 0, (i, device) -> subdomains.get(i).computeFields(device));
    }
    int steps = isShared() ? 1 : (int) Math.min(most, subdomains.get(0).stepsPerCall());
    devices.run(
        i -> (long) steps * subdomains.get(i).due,
        (i, device) -> subdomains.get(i).advance(device, steps));
    if (isShared()) {
      subdomains.forEach(this::route);
    }
    return steps;
  }

  @Override
  public void checkpoint() {
    if (isShared()) {
      List<AgentBuffer> crowds = devices.callAll(0, i -> subdomains.get(i)::packAll);
      crowds.forEach(crowd -> crowd.unpackInto(store.motion));
    } else {
      float[] into = spare.length == store.motion.length ? spare : new float[store.motion.length];
      spare = store.motion;
      store.motion = devices.call(0, device -> subdomains.get(0).read(into));
    }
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
    subdomains.forEach(subdomain -> subdomain.send(store));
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
