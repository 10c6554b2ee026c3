package dev.manyplay.internal.schedule;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.Threads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Runs jobs and resident work on a set of devices, and survives their failures. Thread-safe. */
public final class Scheduler implements AutoCloseable {
  private static final long LONGEST_WATCH_NANOS = 250_000_000;

  /** How long closing waits for a driver to open or to build, before it interrupts that. */
  private static final long SET_UP_GRACE_NANOS = 400_000_000;

  private final Dispatcher dispatcher;
  private final List<DeviceState> states;
  private final List<DeviceFacts> facts;
  private final int chosenCount;
  private final Latch stopWatching = new Latch();
  private final Thread watchdog = Threads.daemon("watchdog", this::watch);

  /**
   * Starts to open the chosen devices.
   *
   * @param jvm stands by for when they all fail, unless it is one of them
   */
  public Scheduler(List<Adapter> chosen, Adapter jvm, Policy policy) {
    List<DeviceState> all = new ArrayList<>();
    chosen.forEach(adapter -> all.add(new DeviceState(all.size(), adapter, false, policy)));
    if (all.stream().noneMatch(state -> state.jvm)) {
      all.add(new DeviceState(all.size(), jvm, true, policy));
    }
    states = List.copyOf(all);
    facts = states.stream().map(state -> state.facts).toList();
    chosenCount = chosen.size();
    dispatcher = new Dispatcher(states, policy);
    for (DeviceState state : states.subList(0, chosenCount)) {
      dispatcher.post(state, DeviceCall.once(ManagedDevice::open, 0, newMeter(), null));
    }
    if (states.size() > 1) {
      watchdog.start();
    }
  }

  /** Returns the chosen devices. */
  public List<DeviceFacts> devices() {
    return facts.subList(0, chosenCount);
  }

  public Meter newMeter() {
    return new Meter(facts, chosenCount);
  }

  public void checkOpen() {
    dispatcher.checkOpen();
  }

  public boolean requiresDevices() {
    return dispatcher.policy.devicesRequired;
  }

  /**
   * Lets a game with these problems run on the JVM, and says why in the report.
   *
   * @throws UnsupportedGameException if it has any, and other devices were asked for
   */
  public void admit(List<String> problems, Meter meter) {
    if (!problems.isEmpty()) {
      if (requiresDevices()) {
        throw new UnsupportedGameException(problems);
      }
      meter.ranOnJvmOnly(problems);
    }
  }

  public RunningJob start(Job job, Meter meter) {
    return start(job, meter, false);
  }

  /**
   * Starts a job. The stand-by JVM covers an urgent one while devices build, and otherwise takes
   * whatever part of it makes it end sooner.
   */
  public RunningJob start(Job job, Meter meter, boolean urgent) {
    admit(job.problems(), meter);
    return dispatcher.post(job, meter, urgent);
  }

  /** Runs a job to its end; see {@link RunningJob#await()}. */
  public void run(Job job, Meter meter) {
    start(job, meter).await();
  }

  /** Prepares every chosen device for a job and waits for all. Failures go to the meter. */
  public void prepare(Job job, Meter meter) {
    admit(job.problems(), meter);
    List<DeviceCall> calls = new ArrayList<>();
    synchronized (dispatcher) {
      long now = System.nanoTime();
      DeviceProfile[] profiles = dispatcher.profiles(job.profile());
      dispatcher.noteAbsent(meter, profiles, now);
      for (DeviceState state :
          job.problems().isEmpty()
              ? states.subList(0, chosenCount)
              : states.stream().filter(one -> one.jvm).toList()) {
        DeviceProfile profile = profiles[state.index];
        if (state.absence(profile, now) == null) {
          DeviceCall call = DeviceCall.once(job::prepare, state.epoch, meter, profile);
          dispatcher.post(state, call);
          calls.add(call);
        }
      }
    }
    for (DeviceCall call : calls) {
      try {
        call.await();
      } catch (DeviceException recorded) {
        // It is in the meter, and the other devices or the JVM will do the work.
      }
    }
  }

  /** Returns up to so many of the largest working devices that are acceptable, or else the JVM. */
  public DeviceGroup reserve(int most, Predicate<DeviceFacts> acceptable, Meter meter) {
    synchronized (dispatcher) {
      dispatcher.checkOpen();
      long now = System.nanoTime();
      List<DeviceState> members =
          states.stream()
              .filter(one -> !one.standBy && one.absence(now) == null && acceptable.test(one.facts))
              .sorted(Comparator.comparing(one -> one.facts, largestFirst()))
              .limit(most)
              .toList();
      if (members.isEmpty()) {
        members = states.stream().filter(one -> one.jvm).limit(1).toList();
      }
      return new DeviceGroup(dispatcher, members, meter);
    }
  }

  /** Cancels all work and ends every thread, but for one that a driver does not give back. */
  @Override
  public void close() {
    dispatcher.close();
    long begun = System.nanoTime();
    List<Thread> stuck = new ArrayList<>();
    for (DeviceState state : states) {
      Thread thread = state.thread;
      if (thread != null) {
        Threads.join(thread, () -> isStuck(state, System.nanoTime() - begun));
        if (state.device.isSettingUp()) {
          thread.interrupt();
        }
        stuck.add(thread);
      }
    }
    // An interrupt frees some; the rest are not waited for.
    long limit = System.nanoTime() + LONGEST_WATCH_NANOS;
    stuck.forEach(thread -> Threads.join(thread, () -> System.nanoTime() - limit > 0));
    stopWatching.open();
    Threads.join(watchdog, () -> false);
  }

  private boolean isStuck(DeviceState state, long waited) {
    return state.hung
        || (state.device.isSettingUp() && waited > SET_UP_GRACE_NANOS)
        || (state.jvm && waited > dispatcher.policy.launchNanos + dispatcher.policy.deadlineNanos);
  }

  static Comparator<DeviceFacts> largestFirst() {
    return Comparator.comparing(DeviceFacts::gpu).thenComparingInt(DeviceFacts::lanes).reversed();
  }

  private void watch() {
    long period = Math.min(LONGEST_WATCH_NANOS, dispatcher.policy.deadlineNanos / 4);
    while (!stopWatching.await(0, period)) {
      Thread.interrupted();
      Failover.checkDeadlines(dispatcher);
      dispatcher.wakeAll();
    }
  }
}
