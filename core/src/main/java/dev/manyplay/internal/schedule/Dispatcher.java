package dev.manyplay.internal.schedule;

import dev.manyplay.Report;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.schedule.Claim.Purpose;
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

  final List<DeviceState> states;
  final Policy policy;
  final List<RunningJob> jobs = new ArrayList<>();
  volatile boolean closed;

  private final Balancer balancer;
  private final Map<Object, DeviceProfile[]> byKey = new LinkedHashMap<>(16, 0.75f, true);

  Dispatcher(List<DeviceState> states, Policy policy) {
    this.states = states;
    this.policy = policy;
    balancer = new Balancer(states, policy.jvmRival() && !policy.roundRobin());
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
  synchronized RunningJob post(Job job, Meter meter) {
    checkOpen();
    RunningJob running = new RunningJob(this, job, meter, profiles(job.profile()));
    long now = System.nanoTime();
    if (running.ledger.units == 0) {
      running.finish(null);
      return running;
    }
    jobs.add(running);
    noteAbsent(meter, running.profiles, now);
    balancer.considerJvm(running);
    List<DeviceState> able = new ArrayList<>(states.size());
    for (DeviceState state : states) {
      if (balancer.takesPart(state, running, now)) {
        able.add(state);
      }
    }
    boolean balanced = able.size() > 1 && !policy.roundRobin();
    if (able.size() > 1 && policy.roundRobin()) {
      running.ledger.deal(able);
    }
    for (DeviceState state : able) {
      if (balanced && needsCalibration(state, running, now)) {
        state.calibration = running;
        wake(state);
      } else if (!balanced || balancer.share(state, running, now) > 0) {
        wake(state);
        if (balanced && state.step != null) {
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

  /** Returns a device's next step, or null if it has none now. */
  synchronized @Nullable DeviceTask next(DeviceState state) {
    if (closed) {
      // The wakeUp stays open, so that the thread does not go to sleep.
      return null;
    }
    long now = System.nanoTime();
    state.wakeUp.shut();
    state.sleeping = false;
    state.step = null;
    DeviceTask step = state.callWasLast || state.calls.isEmpty() ? nextClaim(state, now) : null;
    state.callWasLast = step == null && !state.calls.isEmpty();
    if (state.callWasLast) {
      DeviceCall call = state.calls.remove();
      call.start = now;
      step = call;
    }
    state.step = step;
    state.sleeping = step == null && !watchesJobs(state, now);
    return step;
  }

  private boolean watchesJobs(DeviceState state, long now) {
    for (RunningJob running : jobs) {
      if (!state.standBy || balancer.takesPart(state, running, now)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Claim nextClaim(DeviceState state, long now) {
    for (int i = 0; i < jobs.size(); i++) {
      RunningJob running = jobs.get(i);
      Claim claim = balancer.takesPart(state, running, now) ? claim(state, running, now) : null;
      if (running.ledger.open.units() > 0) {
        wakeSleeping(running, now);
      }
      if (claim != null) {
        // Jobs take turns, so that a small one never waits for the whole of a large one.
        if (jobs.remove(running)) {
          jobs.add(running);
        }
        return claim;
      }
    }
    RunningJob running = state.calibration;
    if (running == null || !balancer.takesPart(state, running, now)) {
      state.calibration = null;
      return null;
    } else if (!Balancer.prepared(state, running)) {
      return new Claim(Purpose.PREPARE, running, state, 0, 0, now);
    }
    state.calibration = null;
    long size = calibrationSize(state, running, now);
    return new Claim(Purpose.CALIBRATE, running, state, 0, fit(state, running, 0, size, size), now);
  }

  private @Nullable Claim claim(DeviceState state, RunningJob running, long now) {
    Ledger ledger = running.ledger;
    Ranges dealt = ledger.dealtTo(state.index);
    if (dealt == null && ledger.open.units() == 0 && policy.roundRobin()) {
      return null;
    } else if (!Balancer.prepared(state, running)) {
      return new Claim(Purpose.PREPARE, running, state, 0, 0, now);
    } else if (dealt == null && ledger.open.units() == 0) {
      return challenge(state, running, now);
    }
    Ranges source = dealt == null ? ledger.open : dealt;
    long share = dealt == null ? balancer.share(state, running, now) : dealt.units();
    if (share == 0) {
      if (!running.profiles[state.index].speed.known() && state.calibration == null) {
        state.calibration = running;
      }
      return null;
    }
    Claim claim = cut(state, running, source.first(), Math.min(share, source.firstLength()), now);
    source.take(claim.count);
    return claim;
  }

  /** Races a device that would hold up the job's end. */
  private @Nullable Claim challenge(DeviceState state, RunningJob running, long now) {
    Claim laggard = balancer.laggard(state, running, now);
    if (laggard == null) {
      return null;
    }
    Claim claim = cut(state, running, laggard.from, laggard.count, now);
    claim.challenger = true;
    claim.rival = laggard;
    laggard.rival = claim;
    return claim;
  }

  private Claim cut(DeviceState state, RunningJob running, long from, long share, long now) {
    Speed speed = running.profiles[state.index].speed;
    long launch =
        running.ledger.hasCommitted(state.index)
            ? speed.limit()
            : Math.max(speed.probe(), speed.limit() / FIRST_LAUNCH_CAUTION);
    long most = Math.min(share, state.shardCap(now));
    // Equal launches, rather than full ones and a remnant that leaves the device half empty.
    long launches = (most - 1) / launch + 1;
    long count = fit(state, running, from, (most - 1) / launches + 1, most);
    Claim claim = new Claim(Purpose.WORK, running, state, from, count, now);
    claim.withdrawn = running.isDone();
    running.ledger.claims.add(claim);
    running.meter.begin(now);
    if (running.equals(state.calibration)) {
      state.calibration = null;
    }
    return claim;
  }

  private long fit(DeviceState state, RunningJob running, long from, long wanted, long most) {
    try {
      return Math.max(1, Math.min(most, running.job.fit(state.device, from, wanted, most)));
    } catch (RuntimeException e) {
      abort(running, e);
      return 1;
    }
  }

  private static boolean needsCalibration(DeviceState state, RunningJob running, long now) {
    Speed speed = running.profiles[state.index].speed;
    return !Balancer.prepared(state, running)
        || speed.needsMeasuring(calibrationSize(state, running, now), now);
  }

  private static long calibrationSize(DeviceState state, RunningJob running, long now) {
    long limit = running.profiles[state.index].speed.limit();
    return Math.min(running.ledger.units, Math.min(limit, state.shardCap(now)));
  }

  synchronized void prepared(DeviceState state, DeviceProfile profile) {
    profile.preparedIn = state.epoch;
    profile.refusal = null;
  }

  /** Notes a run's time, and returns whether its results are to be committed. */
  synchronized boolean ran(Claim claim, long nanos, long now) {
    claim.profile().speed.record(claim.count, nanos, now);
    boolean wanted = claim.purpose == Purpose.WORK && !claim.withdrawn;
    if (wanted) {
      claim.running.ledger.win(claim);
    }
    return wanted;
  }

  synchronized void committed(Claim claim) {
    RunningJob running = claim.running;
    claim.state.step = null;
    running.ledger.commit(claim);
    running.meter.jobProgress(running.ledger.progress());
    balancer.considerJvm(running);
    finishIfSettled(running);
  }

  synchronized void unitFailed(Claim claim, UnitFailure failure) {
    if (claim.purpose == Purpose.WORK && !claim.withdrawn) {
      claim.running.ledger.fail(claim, failure);
      finishIfSettled(claim.running);
    }
  }

  void finishIfSettled(RunningJob running) {
    if (running.ledger.settled() && jobs.remove(running)) {
      running.finish(running.ledger.failure());
    }
  }

  synchronized void abort(RunningJob running, Throwable why) {
    if (jobs.remove(running)) {
      running.ledger.claims.forEach(claim -> claim.withdrawn = true);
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

  synchronized void abortAll(Supplier<Throwable> why) {
    while (!jobs.isEmpty()) {
      abort(jobs.get(0), why.get());
    }
  }

  synchronized void close() {
    closed = true;
    abortAll(Dispatcher::closing);
    for (DeviceState state : states) {
      state.calls.forEach(call -> call.finish(closing()));
      state.calls.clear();
      if (state.step instanceof DeviceCall call) {
        call.finish(closing());
      }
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

  private static CancellationException closing() {
    return new CancellationException("the engine was closed");
  }
}
