package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.FrameSpin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Devices on which work keeps its buffers until the group is closed. Other work runs between its
 * turns. One thread at a time.
 *
 * <p>After a {@link DeviceException} the buffers are gone and every call throws it again. This also
 * happens when other work finds a device lost or wrong.
 */
public final class DeviceGroup implements AutoCloseable {
  /** Dividing anew moves the whole state, so it must save this part of a step. */
  private static final double WORTH_DIVIDING = 0.04;

  /** Keeps every device busy enough to be measured. */
  private static final double SMALLEST_SHARE = 0.002;

  private static final double GUESSED_GPU_SPEED = 30;

  /** One turn of a member's work, on its device's thread. */
  @FunctionalInterface
  public interface Work {
    /** Returns whether it needs another turn. */
    boolean advance(int member, Device device);
  }

  /** Where the next calls are reported. */
  Meter meter;

  @Nullable DeviceFacts failed;

  private final Dispatcher dispatcher;
  private final List<DeviceState> members;
  private final int[] epochs;
  private final double[] shares;
  private final FrameSpin spin;

  // By member, since the last balancing.
  private final long[] unitsDone;
  private final long[] nanosTaken;

  private @Nullable DeviceException failure;
  private volatile boolean closed;

  DeviceGroup(Dispatcher dispatcher, List<DeviceState> members, Meter meter) {
    this.dispatcher = dispatcher;
    this.members = members;
    this.meter = meter;
    epochs = members.stream().mapToInt(one -> one.epoch).toArray();
    shares = members.stream().mapToDouble(one -> one.facts.gpu() ? GUESSED_GPU_SPEED : 1).toArray();
    spin = new FrameSpin(members.stream().allMatch(one -> one.facts.gpu()));
    unitsDone = new long[size()];
    nanosTaken = new long[size()];
  }

  public int size() {
    return members.size();
  }

  /** Returns the members, the largest first. */
  public List<DeviceFacts> facts() {
    return members.stream().map(one -> one.facts).toList();
  }

  /** Returns weights by which to divide the work, so that all members take equally long. */
  public double[] shares() {
    return shares.clone();
  }

  /** Returns the part of a member's time that may go to replaying its work on the JVM. */
  public double spotCheckShare(int member) {
    return members.get(member).jvm ? 0 : dispatcher.policy.spotCheckShare;
  }

  public void reportTo(Meter next) {
    meter = next;
  }

  /** Gives the first member one turn, and returns the result. */
  public <T> T call(long units, Function<Device, T> work) {
    List<T> result = new ArrayList<>(1);
    runOnFirst(
        units,
        device -> {
          result.add(work.apply(device));
          return false;
        });
    return result.get(0);
  }

  /** Does as {@link #run} on the first member alone. The balancing leaves such work out. */
  public void runOnFirst(long units, Predicate<Device> work) {
    runOnFirst(units, work, () -> {});
  }

  /** Does the same, and runs something on the calling thread before it waits. */
  public void runOnFirst(long units, Predicate<Device> work, Runnable meanwhile) {
    run(1, member -> units, (member, device) -> work.test(device), meanwhile);
  }

  /** Gives each member one turn, and returns their results. */
  public <T> List<T> callAll(long unitsEach, IntFunction<Function<Device, T>> work) {
    List<T> results = new ArrayList<>(Collections.nCopies(size(), null));
    run(
        member -> unitsEach,
        (member, device) -> {
          results.set(member, work.apply(member).apply(device));
          return false;
        });
    return results;
  }

  /**
   * Runs work on all members at once, and waits for its end. If a device fails, which the meter
   * records, this throws while work may still be running.
   *
   * @param units what the report and the balancing credit to each member; negative for set-up
   * @throws CancellationException on an interrupt, or if the engine closes
   */
  public void run(IntToLongFunction units, Work work) {
    DeviceCall[] calls = run(size(), units, work, () -> {});
    for (int i = 0; i < calls.length; i++) {
      if (calls[i].units > 0) {
        unitsDone[i] += calls[i].units;
        nanosTaken[i] += calls[i].kernelNanos;
      }
    }
  }

  private DeviceCall[] run(int count, IntToLongFunction units, Work work, Runnable meanwhile) {
    if (closed) {
      throw new IllegalStateException("the device group is closed");
    } else if (failure != null) {
      throw failure;
    }
    dispatcher.noteAbsent(meter, null, System.nanoTime());
    DeviceCall[] calls = new DeviceCall[count];
    for (int i = 0; i < calls.length; i++) {
      int member = i;
      calls[i] = post(i, units.applyAsLong(i), device -> work.advance(member, device));
    }
    meanwhile.run();
    long start = System.nanoTime();
    for (int i = 0; i < calls.length; i++) {
      try {
        calls[i].await(spin.nanos() - (System.nanoTime() - start));
      } catch (DeviceException e) {
        failure = e;
        failed = members.get(i).facts;
        throw e;
      }
    }
    spin.waited(System.nanoTime() - start);
    return calls;
  }

  /** Moves the shares towards equal kernel times, and returns whether they have changed. */
  boolean rebalance() {
    double[] speeds = new double[size()];
    Arrays.setAll(speeds, i -> (double) unitsDone[i] / Math.max(1, nanosTaken[i]));
    double speed = Arrays.stream(speeds).sum();
    double balancedNanos = Arrays.stream(unitsDone).sum() / speed;
    long slowest = Arrays.stream(nanosTaken).max().orElseThrow();
    boolean worthwhile = balancedNanos < (1 - WORTH_DIVIDING) * slowest;
    if (worthwhile) {
      Arrays.setAll(shares, i -> Math.max(SMALLEST_SHARE, speeds[i] / speed));
    }
    Arrays.fill(unitsDone, 0);
    Arrays.fill(nanosTaken, 0);
    return worthwhile;
  }

  /** Frees the buffers, and ends any work that a failure or an interrupt has left running. */
  @Override
  public void close() {
    synchronized (dispatcher) {
      for (int i = 0; i < size() && !closed && !dispatcher.closed; i++) {
        dispatcher.post(
            members.get(i),
            DeviceCall.once(device -> device.freeHeldBy(this), epochs[i], meter, null));
      }
      closed = true;
    }
  }

  private DeviceCall post(int member, long units, Predicate<Device> work) {
    Predicate<ManagedDevice> turn =
        device -> {
          if (closed) {
            throw new CancellationException("the device group was closed");
          }
          device.holdFor(this);
          return work.test(device);
        };
    DeviceCall call = new DeviceCall(turn, epochs[member], meter, units, null);
    dispatcher.post(members.get(member), call);
    return call;
  }
}
