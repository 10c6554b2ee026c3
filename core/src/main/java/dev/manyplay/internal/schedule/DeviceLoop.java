package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;
import java.util.concurrent.CancellationException;

/** The loop of the one thread that talks to a device. */
final class DeviceLoop implements Runnable {
  private static final long SHORTEST_NAP_NANOS = 200_000;
  private static final long LONGEST_NAP_NANOS = 5_000_000;

  private final Dispatcher dispatcher;
  private final DeviceState state;
  private final ManagedDevice device;
  private int epoch;

  DeviceLoop(Dispatcher dispatcher, DeviceState state) {
    this.dispatcher = dispatcher;
    this.state = state;
    device = state.device;
    device.onSetUp = dispatcher::inviteJvmToUrgentJobs;
  }

  @Override
  public void run() {
    while (!dispatcher.closed) {
      try {
        work();
      } catch (RuntimeException | Error e) {
        // Most likely the heap is full. The scheduler's state may be wrong now, and nobody must
        // wait for ever.
        dispatcher.abortAll(() -> e);
      }
    }
    device.close();
  }

  private void work() {
    long idleSince = System.nanoTime();
    long spin = 0;
    while (!dispatcher.closed) {
      DeviceTask task = dispatcher.next(state);
      if (task != null) {
        take(task);
        idleSince = System.nanoTime();
        spin = Latch.SPIN_NANOS;
      } else {
        // While a job runs, an idle device looks now and then for a launch that is overdue.
        long nap = (System.nanoTime() - idleSince) / 4;
        nap = Math.max(SHORTEST_NAP_NANOS, Math.min(LONGEST_NAP_NANOS, nap));
        state.wakeUp.await(spin, state.sleeping ? Latch.FOREVER : nap);
        spin = 0;
        Thread.interrupted();
      }
    }
  }

  private void take(DeviceTask task) {
    boolean paused = false;
    try {
      paused =
          task instanceof Assignment assignment ? advance(assignment) : advance((DeviceCall) task);
      if (paused) {
        dispatcher.pause(state, task);
      }
    } catch (DeviceException e) {
      if (!mayHaveReadNewInput(task, e)) {
        Failover.failed(dispatcher, state, task, e);
      }
    } catch (Throwable e) {
      giveUp(task, e);
    }
    if (epoch == state.epoch) {
      try {
        device.endTurn(paused ? null : task);
      } catch (DeviceException e) {
        Failover.failed(dispatcher, state, task, e);
      }
    }
    Thread.interrupted();
    if (epoch != state.epoch) {
      device.close();
      epoch = state.epoch;
    }
    if (state.hung) {
      synchronized (dispatcher) {
        state.hung = false;
      }
    }
  }

  /**
   * A caller may reuse a job's input once the job has ended, so a later mismatch proves nothing.
   */
  private static boolean mayHaveReadNewInput(DeviceTask task, DeviceException failure) {
    return failure.reason() == DeviceException.Reason.WRONG_ANSWER
        && task instanceof Assignment assignment
        && assignment.purpose != Assignment.Purpose.PREPARE
        && assignment.running.isDone();
  }

  private void giveUp(DeviceTask task, Throwable thrown) {
    if (task instanceof DeviceCall call) {
      call.finish(thrown);
    } else if (task instanceof Assignment assignment) {
      if (thrown instanceof UnitFailure failure
          && assignment.purpose != Assignment.Purpose.PREPARE) {
        dispatcher.unitFailed(assignment, failure);
      } else if (!(thrown instanceof CancellationException && unwanted(assignment))) {
        dispatcher.abort(
            assignment.running, thrown instanceof UnitFailure unit ? unit.thrown : thrown);
        synchronized (dispatcher) {
          state.calibration = null;
        }
      }
    }
  }

  private boolean unwanted(Assignment assignment) {
    return assignment.withdrawn || assignment.running.isDone();
  }

  /** Takes one turn, and returns whether the call needs another. */
  private boolean advance(DeviceCall call) {
    if (call.withdrawn) {
      return false;
    }
    device.beginTurn(call, () -> call.withdrawn);
    long begun = System.nanoTime();
    boolean more = call.work.test(device);
    if (call.profile != null) {
      dispatcher.prepared(state, call.profile);
    }
    if (call.units >= 0) {
      long start = begun + device.usage.setUpNanos;
      long end = System.nanoTime();
      call.kernelNanos += device.usage.kernelNanos > 0 ? device.usage.kernelNanos : end - start;
      call.meter().begin(start);
      call.meter().ran(state.index, more ? 0 : call.units, start, end, device.usage);
    }
    call.meter().built(state.index, device.usage);
    if (!more) {
      call.finish(null);
    }
    return more;
  }

  /** Takes one turn, and returns whether the assignment needs another. */
  private boolean advance(Assignment assignment) {
    RunningJob running = assignment.running;
    device.beginTurn(assignment, () -> unwanted(assignment));
    if (assignment.purpose == Assignment.Purpose.PREPARE) {
      running.job.prepare(device);
      dispatcher.prepared(state, assignment.profile());
      return false;
    }
    long start = System.nanoTime();
    Shard shard = assignment.shard;
    long busySince = shard == null ? assignment.start : start;
    if (shard == null) {
      shard =
          running.job instanceof QueueingJob job
              ? job.run(device, assignment.from, assignment.launches)
              : running.job.run(device, assignment.from, assignment.count);
      device.usage.launches += assignment.launches.length - 1;
      assignment.shard = shard;
    } else {
      device.checkWanted();
    }
    boolean more = shard.advance();
    long end = System.nanoTime();
    assignment.nanos += end - start - device.usage.setUpNanos;
    if (more) {
      report(assignment, 0, busySince, end);
      return true;
    }
    long nanos = assignment.nanos;
    if (!state.jvm && !assignment.withdrawn && assignment.purpose == Assignment.Purpose.WORK) {
      spotCheck(shard, assignment.profile(), nanos);
    }
    boolean wanted = dispatcher.ran(assignment, nanos, end);
    long checked = System.nanoTime();
    report(assignment, wanted ? assignment.count : 0, busySince, checked);
    if (wanted) {
      running.commit(shard);
      running.meter.busy(state.index, checked, System.nanoTime());
      dispatcher.committed(assignment);
    }
    return false;
  }

  private void report(Assignment assignment, long units, long from, long to) {
    if (assignment.purpose == Assignment.Purpose.WORK && !assignment.running.isDone()) {
      assignment.meter().ran(state.index, units, from, to, device.usage);
    }
  }

  /** Checks a session's first run, and then whenever the device's work has paid for a check. */
  private void spotCheck(Shard shard, DeviceProfile profile, long runNanos) {
    long units = shard.sampleUnits();
    profile.checkCredit += runNanos * dispatcher.policy.spotCheckShare;
    boolean due = profile.checkedIn != epoch || profile.checkCredit >= units * profile.replayNanos;
    if (units > 0 && due) {
      long start = System.nanoTime();
      shard.spotCheck();
      long nanos = System.nanoTime() - start;
      double each = (double) nanos / units;
      profile.replayNanos =
          profile.replayNanos == 0 ? each : Math.min(each, 2 * profile.replayNanos);
      profile.checkCredit = Math.min(0, profile.checkCredit - nanos);
      profile.checkedIn = epoch;
      device.usage.spotChecks++;
    }
  }
}
