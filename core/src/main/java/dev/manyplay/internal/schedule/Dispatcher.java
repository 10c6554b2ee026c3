package dev.manyplay.internal.schedule;

import dev.manyplay.Report;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.schedule.Assignment.Purpose;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running jobs, and who does what next. Its lock guards all the scheduler's state. */
final class Dispatcher {
  private static final int MOST_PROFILES = 256;

  /** Positions differ in cost, so a job's first launch on a device is this much smaller. */
  private static final int FIRST_LAUNCH_CAUTION = 8;

  private static final int MOST_QUEUED = 8;

  /** Hides a slow host's wake-ups, and keeps other work from waiting more than a frame. */
  private static final long QUEUE_NANOS = 16_000_000;

  final List<DeviceState> states;
  final Policy policy;
  final List<RunningJob> jobs = new ArrayList<>();
  volatile boolean closed;

  private final Balancer balancer;
  private final Map<Object, DeviceProfile[]> byKey = new LinkedHashMap<>(16, 0.75f, true);

  Dispatcher(List<DeviceState> states, Policy policy) {
    this.states = states;
    this.policy = policy;
    balancer = new Balancer(states, policy.jvmRival && !policy.roundRobin);
  }

  synchronized DeviceProfile[] profiles(Object key) {
    DeviceProfile[] profiles = byKey.get(key);
    if (profiles == null) {
      profiles = states.stream().map(DeviceState::newProfile).toArray(DeviceProfile[]::new);
      byKey.put(key, profiles);
      if (byKey.size() > MOST_PROFILES) {
        byKey.remove(byKey.keySet().iterator().next());
      }
    }
    return profiles;
  }

  /** Starts a job, and wakes only the devices that have something to do for it. */
  synchronized RunningJob post(Job job, Meter meter, boolean urgent) {
    checkOpen();
    RunningJob running = new RunningJob(this, job, meter, profiles(job.profile()));
    long now = System.nanoTime();
    if (running.tracker.units == 0) {
      running.finish(null);
      return running;
    }
    jobs.add(running);
    noteAbsent(meter, running.profiles, now);
    running.urgent = urgent;
    running.jvmInvited = urgent && balancer.jvmMayHelp(running, now);
    balancer.considerJvm(running);
    List<DeviceState> able = new ArrayList<>(states.size());
    for (DeviceState state : states) {
      if (balancer.takesPart(state, running, now)) {
        able.add(state);
      }
    }
    boolean balanced = able.size() > 1 && !running.isDealt(policy);
    if (able.size() > 1 && !balanced) {
      running.tracker.deal(able);
    }
    for (DeviceState state : able) {
      if (balanced && Balancer.needsCalibration(state, running, now)) {
        state.calibration = running;
        wake(state);
      } else if (!balanced || balancer.share(state, running, now) > 0) {
        wake(state);
        if (balanced && state.task != null) {
          wakeAll();
        }
      }
    }
    return running;
  }

  synchronized void post(DeviceState state, DeviceCall call) {
    checkOpen();
    if (call.epoch == state.epoch) {
      state.calls.add(call);
      wake(state);
    } else {
      call.finish(state.loss());
    }
  }

  /** Lets the stand-by JVM cover for a device that has begun to open or to build. */
  synchronized void inviteJvmToUrgentJobs() {
    long now = System.nanoTime();
    for (RunningJob running : jobs) {
      if (running.urgent && !running.jvmInvited && balancer.jvmMayHelp(running, now)) {
        running.jvmInvited = true;
        wakeSleeping(running, now);
      }
    }
  }

  /** Returns a device's next task, or null if it has none now. */
  synchronized @Nullable DeviceTask next(DeviceState state) {
    if (closed) {
      // Its latch stays open, so that the thread does not go to sleep.
      return null;
    }
    long now = System.nanoTime();
    state.wakeUp.shut();
    state.sleeping = false;
    state.task = null;
    DeviceTask task = state.newWorkFirst || state.paused.isEmpty() ? nextNew(state, now) : null;
    state.newWorkFirst =
        task == null || (task instanceof Assignment fresh && fresh.purpose == Purpose.PREPARE);
    task = task == null ? state.paused.poll() : task;
    state.task = task;
    state.sleeping = task == null && !watchesJobs(state, now);
    return task;
  }

  /** Puts a task that needs another turn behind all else that waits for its device. */
  synchronized void pause(DeviceState state, DeviceTask task) {
    state.paused.add(task);
    state.newWorkFirst = true;
  }

  private @Nullable DeviceTask nextNew(DeviceState state, long now) {
    DeviceTask task =
        state.callWasLast || state.calls.isEmpty() ? nextAssignment(state, now) : null;
    state.callWasLast = task == null && !state.calls.isEmpty();
    if (state.callWasLast) {
      DeviceCall call = state.calls.remove();
      call.start = now;
      return call;
    }
    return task;
  }

  private boolean watchesJobs(DeviceState state, long now) {
    for (RunningJob running : jobs) {
      if (!state.standBy || balancer.takesPart(state, running, now)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Assignment nextAssignment(DeviceState state, long now) {
    for (int i = 0; i < jobs.size(); i++) {
      RunningJob running = jobs.get(i);
      boolean free = !state.hasPaused(running) && balancer.takesPart(state, running, now);
      Assignment assignment = free ? assign(state, running, now) : null;
      if (running.tracker.open.units() > 0) {
        wakeSleeping(running, now);
      }
      if (assignment != null) {
        // Jobs take turns, so that a small one never waits for the whole of a large one.
        if (jobs.remove(running)) {
          jobs.add(running);
        }
        return assignment;
      }
    }
    RunningJob running = state.calibration;
    if (running == null || !balancer.takesPart(state, running, now)) {
      state.calibration = null;
      return null;
    } else if (!Balancer.prepared(state, running)) {
      return new Assignment(Purpose.PREPARE, running, state, 0, 0, now);
    }
    state.calibration = null;
    long size = Balancer.calibrationSize(state, running, now);
    return new Assignment(
        Purpose.CALIBRATE, running, state, 0, fit(state, running, 0, size, size), now);
  }

  private @Nullable Assignment assign(DeviceState state, RunningJob running, long now) {
    UnitTracker tracker = running.tracker;
    Ranges dealt = tracker.dealtTo(state.index);
    if (dealt == null && tracker.open.units() == 0 && running.isDealt(policy)) {
      return null;
    } else if (!Balancer.prepared(state, running)) {
      return new Assignment(Purpose.PREPARE, running, state, 0, 0, now);
    } else if (dealt == null && tracker.open.units() == 0) {
      return challenge(state, running, now);
    }
    Ranges source = dealt == null ? tracker.open : dealt;
    long share = dealt == null ? balancer.share(state, running, now) : dealt.units();
    if (share == 0) {
      if (!running.profiles[state.index].sizer.known() && state.calibration == null) {
        state.calibration = running;
      }
      return null;
    }
    Assignment assignment =
        cut(state, running, source.first(), Math.min(share, source.firstLength()), now);
    source.take(assignment.count);
    return assignment;
  }

  /** Races a device that would hold up the job's end. */
  private @Nullable Assignment challenge(DeviceState state, RunningJob running, long now) {
    Assignment laggard = balancer.laggard(state, running, now);
    if (laggard == null) {
      return null;
    }
    Assignment assignment = cut(state, running, laggard.from, laggard.count, now);
    assignment.challenger = true;
    assignment.rival = laggard;
    laggard.rival = assignment;
    return assignment;
  }

  private Assignment cut(DeviceState state, RunningJob running, long from, long share, long now) {
    LaunchSizer sizer = running.profiles[state.index].sizer;
    long launch =
        running.tracker.hasCommitted(state.index)
            ? sizer.limit()
            : Math.max(sizer.probe(), sizer.limit() / FIRST_LAUNCH_CAUTION);
    long most = Math.min(share, state.shardCap(now));
    // Equal launches, rather than full ones and a remnant that leaves the device half empty.
    long launches = (most - 1) / launch + 1;
    long[] counts = new long[(int) Math.min(launches, mostQueued(state, running, launch))];
    long taken = 0;
    for (int i = 0; i < counts.length; i++) {
      long left = most - taken;
      long wanted = (left - 1) / (launches - i) + 1;
      counts[i] = fit(state, running, from + taken, Math.min(wanted, launch), left);
      taken += counts[i];
    }
    Assignment assignment = new Assignment(Purpose.WORK, running, state, from, counts, now);
    assignment.withdrawn = running.isDone();
    running.tracker.assignments.add(assignment);
    running.meter.begin(now);
    if (running.urgent) {
      noteSettingUp(running.meter, state);
    }
    if (running.equals(state.calibration)) {
      state.calibration = null;
    }
    return assignment;
  }

  /** Short launches of a job that has the device to itself go in one round trip. */
  private int mostQueued(DeviceState state, RunningJob running, long launch) {
    boolean alone = jobs.size() == 1 && state.calls.isEmpty() && state.paused.isEmpty();
    if (!alone
        || state.jvm
        || running.urgent
        || !(running.job instanceof QueueingJob)
        || !running.tracker.hasCommitted(state.index)) {
      return 1;
    }
    double nanos =
        Math.max((double) policy.launchNanos, running.profiles[state.index].sizer.nanos(launch));
    return (int) Math.max(1, Math.min(MOST_QUEUED, QUEUE_NANOS / nanos));
  }

  private long fit(DeviceState state, RunningJob running, long from, long wanted, long most) {
    try {
      return Math.max(1, Math.min(most, running.job.fit(state.device, from, wanted, most)));
    } catch (RuntimeException e) {
      abort(running, e);
      return 1;
    }
  }

  synchronized void prepared(DeviceState state, DeviceProfile profile) {
    profile.preparedIn = state.epoch;
    profile.refusal = null;
  }

  /** Notes a run's time, and returns whether its results are to be committed. */
  synchronized boolean ran(Assignment assignment, long nanos, long now) {
    int launches = assignment.launches.length;
    assignment.profile().sizer.record(assignment.count / launches, nanos / launches, now);
    boolean wanted = assignment.purpose == Purpose.WORK && !assignment.withdrawn;
    if (wanted) {
      assignment.running.tracker.win(assignment);
    }
    return wanted;
  }

  synchronized void committed(Assignment assignment) {
    RunningJob running = assignment.running;
    assignment.state.task = null;
    running.tracker.commit(assignment);
    running.meter.jobProgress(running.tracker.progress());
    balancer.considerJvm(running);
    finishIfSettled(running);
  }

  synchronized void unitFailed(Assignment assignment, UnitFailure failure) {
    if (assignment.purpose == Purpose.WORK && !assignment.withdrawn) {
      assignment.running.tracker.fail(assignment, failure);
      finishIfSettled(assignment.running);
    }
  }

  void finishIfSettled(RunningJob running) {
    if (running.tracker.settled() && jobs.remove(running)) {
      running.finish(running.tracker.failure());
    }
  }

  synchronized void abort(RunningJob running, Throwable why) {
    if (jobs.remove(running)) {
      running.tracker.assignments.forEach(assignment -> assignment.withdrawn = true);
      running.finish(why);
    }
  }

  /** Tells a meter of each chosen device that an earlier failure keeps out. */
  synchronized void noteAbsent(Meter meter, DeviceProfile @Nullable [] profiles, long now) {
    for (DeviceState state : states) {
      Report.Failure failure =
          profiles == null ? state.absence(now) : state.absence(profiles[state.index], now);
      if (failure != null) {
        meter.failed(failure);
      }
    }
  }

  private void noteSettingUp(Meter meter, DeviceState working) {
    for (DeviceState state : states) {
      if (state.device.isSettingUp()) {
        String message = "it was not ready, so " + working.facts.id() + " did the work meanwhile";
        meter.failed(new Report.Failure(state.facts.id(), "building", message));
      }
    }
  }

  synchronized void abortAll(Supplier<Throwable> why) {
    while (!jobs.isEmpty()) {
      abort(jobs.get(0), why.get());
    }
  }

  synchronized void close() {
    closed = true;
    abortAll(Dispatcher::closing);
    for (DeviceState state : states) {
      state.drain().forEach(Dispatcher::closeIfCall);
      closeIfCall(state.task);
      state.wakeUp.open();
    }
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
  }

  /** Has every device that takes part in a job look at it again. */
  synchronized void wakeAll() {
    long now = System.nanoTime();
    for (DeviceState state : states) {
      if (watchesJobs(state, now)) {
        wake(state);
      }
    }
  }

  private void wakeSleeping(RunningJob running, long now) {
    for (DeviceState state : states) {
      if ((state.sleeping || state.thread == null) && balancer.takesPart(state, running, now)) {
        wake(state);
      }
    }
  }

  private void wake(DeviceState state) {
    if (state.thread == null && !closed) {
      state.thread = Threads.daemon(state.facts.id(), new DeviceLoop(this, state));
      state.thread.start();
    }
    state.sleeping = false;
    state.wakeUp.open();
  }

  private static void closeIfCall(@Nullable DeviceTask task) {
    if (task instanceof DeviceCall call) {
      call.finish(closing());
    }
  }

  private static CancellationException closing() {
    return new CancellationException("the engine was closed");
  }
}
