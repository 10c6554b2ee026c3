package dev.manyplay.internal.swarm;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.Pin;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;

/**
 * The regions of a swarm, one on each pinned device, stepped together. After any exception, close
 * it: the roster still holds the last checkpoint.
 */
final class Fleet implements AutoCloseable {
  /** Cutting anew sends the whole crowd again, so it must save this part of a step. */
  private static final double WORTH_A_CUT = 0.04;

  /** Keeps every device busy enough to be measured. */
  private static final double SMALLEST_SHARE = 0.002;

  private static final double GUESSED_GPU_SPEED = 30;

  /** A device failed, and the scheduler has recorded it. */
  static final class Lost extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final DeviceFacts device;

    Lost(DeviceFacts device, DeviceException cause) {
      super(device.id() + ": " + cause.getMessage(), cause);
      this.device = device;
    }
  }

  private final List<Pin> pins;
  private final Meter meter;
  private final World world;
  private final Roster roster;
  private final int capacity;
  private final List<Region> regions = new ArrayList<>();
  private final double[] shares;

  /** A lone region is read into this, so that a failed read leaves the checkpoint whole. */
  private float[] spare = new float[0];

  /** Takes over the pins. Nothing reaches a device before the first step. */
  Fleet(List<Pin> pins, Meter meter, World world, Roster roster) {
    this.pins = pins;
    this.meter = meter;
    this.world = world;
    this.roster = roster;
    // Room to grow, as much as the roster has kept for itself.
    capacity = roster.motion.length / Motion.WORDS;
    shares = pins.stream().mapToDouble(pin -> pin.facts().gpu() ? GUESSED_GPU_SPEED : 1).toArray();
  }

  int devices() {
    return pins.size();
  }

  boolean fitsRoster() {
    return roster.size() <= capacity;
  }

  /** Takes at least one step and at most so many, and returns how many. */
  int step(long most) {
    if (regions.isEmpty()) {
      regions.addAll(onAll(i -> 0, i -> on -> new Region(on, world, capacity, isShared())));
      roster.changedTraits.set(0, pages());
      roster.changedMotion.set(0, pages());
    }
    sendChanges();
    int steps = isShared() ? 1 : (int) Math.min(most, regions.get(0).stepsPerCall());
    onAll(
        i -> (long) steps * regions.get(i).due,
        i ->
            device -> {
              regions.get(i).step(device, steps);
              return steps;
            });
    if (isShared()) {
      regions.forEach(this::route);
    }
    return steps;
  }

  /** Brings the roster's motion up to the last step, wholly or not at all. */
  void collect() {
    if (isShared()) {
      List<AgentBuffer> crowds = onAll(i -> 0, i -> regions.get(i)::packAll);
      crowds.forEach(parcels -> parcels.unpackInto(roster.motion));
    } else {
      float[] into = spare.length == roster.motion.length ? spare : new float[roster.motion.length];
      spare = roster.motion;
      roster.motion = onAll(i -> 0, i -> device -> regions.get(i).read(device, into)).get(0);
    }
  }

  /** Moves the borders towards equal kernel times. Call it right after {@link #collect}. */
  void rebalance() {
    double[] speeds = new double[regions.size()];
    double work = 0;
    long slowest = 0;
    for (int i = 0; i < speeds.length; i++) {
      Region region = regions.get(i);
      speeds[i] = (double) region.agentSteps / Math.max(1, region.kernelNanos);
      work += region.agentSteps;
      slowest = Math.max(slowest, region.kernelNanos);
      region.agentSteps = 0;
      region.kernelNanos = 0;
    }
    double speed = Arrays.stream(speeds).sum();
    if (isShared() && work / speed < (1 - WORTH_A_CUT) * slowest) {
      Arrays.setAll(shares, i -> Math.max(SMALLEST_SHARE, speeds[i] / speed));
      roster.changedMotion.set(0, pages());
    }
  }

  @Override
  public void close() {
    pins.forEach(Pin::close);
  }

  private boolean isShared() {
    return pins.size() > 1;
  }

  private int pages() {
    return (roster.size() + Roster.PAGE - 1) / Roster.PAGE;
  }

  private void sendChanges() {
    if (isShared() && !roster.changedMotion.isEmpty()) {
      // Every device gets every agent, and forgets those that it does not see.
      roster.changedMotion.set(0, pages());
      List<Strip> strips = Strip.divide(roster.motion, roster.size(), shares, world.margin);
      for (int i = 0; i < strips.size(); i++) {
        regions.get(i).strip = strips.get(i);
        regions.get(i).due = strips.get(i).countHeld(roster.motion, roster.size());
      }
    } else if (!isShared()) {
      regions.get(0).due = roster.size();
    }
    regions.forEach(region -> region.send(roster));
    roster.changedMotion.clear();
    roster.changedTraits.clear();
  }

  private void route(Region sender) {
    AgentBuffer outbox = sender.outbox;
    for (Region receiver : regions) {
      if (receiver == sender) {
        continue;
      }
      Strip strip = receiver.strip;
      for (int parcel = 0; parcel < outbox.size; parcel++) {
        float coordinate = outbox.coordinate(parcel, strip.axis());
        if (strip.sees(coordinate)) {
          receiver.inbox.add(outbox, parcel);
        }
        if (strip.holds(coordinate)) {
          receiver.due++;
          sender.due--;
        }
      }
    }
  }

  /** Runs work on all devices at once, and waits for all. */
  private <T> List<T> onAll(IntToLongFunction units, IntFunction<Function<Device, T>> work) {
    List<Supplier<T>> running = new ArrayList<>(pins.size());
    List<T> results = new ArrayList<>(pins.size());
    int i = 0;
    try {
      for (; i < pins.size(); i++) {
        running.add(pins.get(i).start(meter, units.applyAsLong(i), work.apply(i)));
      }
      for (i = 0; i < pins.size(); i++) {
        results.add(running.get(i).get());
      }
    } catch (DeviceException e) {
      throw new Lost(pins.get(i).facts(), e);
    }
    return results;
  }
}
