package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;
import java.util.concurrent.CancellationException;

/** The loop of the one thread that talks to a device. */
final class DeviceLoop implements Runnable {
  private static final long SHORTEST_NAP_NANOS = 200_000;
  private static final long LONGEST_NAP_NANOS = 5_000_000;

  private final Dispatcher dispatcher;
  private final DeviceState state;
  private final OpenDevice device;
  private int epoch;

  DeviceLoop(Dispatcher dispatcher, DeviceState state) {
    this.dispatcher = dispatcher;
    this.state = state;
    device = state.device;
  }

  @Override
  public void run() {
    while (!dispatcher.closed) {
      try {
        work();
      } catch (RuntimeException | Error e) {
        // Most likely the heap is full. The books may be wrong now, and nobody must wait for ever.
        dispatcher.abortAll(() -> e);
      }
    }
    device.close();
  }

  private void work() {
    long idleSince = System.nanoTime();
    long spin = 0;
    while (!dispatcher.closed) {
      DeviceTask step = dispatcher.next(state);
      if (step != null) {
        take(step);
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

  private void take(DeviceTask step) {
    try {
      if (step instanceof Claim claim) {
        take(claim);
      } else if (step instanceof DeviceCall call) {
        take(call);
      }
    } catch (DeviceException e) {
      if (!mayHaveReadNewInput(step, e)) {
        Failover.failed(dispatcher, state, step, e);
      }
    } catch (Throwable e) {
      giveUp(step, e);
    }
    if (epoch == state.epoch) {
      try {
        device.endStep();
      } catch (DeviceException e) {
        Failover.failed(dispatcher, state, step, e);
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
  private static boolean mayHaveReadNewInput(DeviceTask step, DeviceException failure) {
    return failure.reason() == DeviceException.Reason.WRONG_ANSWER
        && step instanceof Claim claim
        && claim.purpose != Claim.Purpose.PREPARE
        && claim.running.isDone();
  }

  private void giveUp(DeviceTask step, Throwable thrown) {
    if (step instanceof DeviceCall call) {
      call.finish(thrown);
    } else if (step instanceof Claim claim) {
      if (thrown instanceof UnitFailure failure && claim.purpose != Claim.Purpose.PREPARE) {
        dispatcher.unitFailed(claim, failure);
      } else if (!(thrown instanceof CancellationException && unwanted(claim))) {
        dispatcher.abort(claim.running, thrown instanceof UnitFailure unit ? unit.thrown : thrown);
        synchronized (dispatcher) {
          state.calibration = null;
        }
      }
    }
  }

  private boolean unwanted(Claim claim) {
    return claim.withdrawn || claim.running.isDone();
  }

  private void take(DeviceCall call) {
    if (!call.withdrawn) {
      device.beginStep(() -> call.withdrawn);
      call.work.accept(device);
      if (call.profile != null) {
        dispatcher.prepared(state, call.profile);
      }
      if (call.units >= 0) {
        long start = call.start + device.usage.setUpNanos;
        call.meter().begin(start);
        call.meter().ran(state.index, call.units, start, System.nanoTime(), device.usage);
      }
      call.meter().built(state.index, device.usage.compiler);
      call.finish(null);
    }
  }

  private void take(Claim claim) {
    RunningJob running = claim.running;
    device.beginStep(() -> unwanted(claim));
    if (claim.purpose == Claim.Purpose.PREPARE) {
      running.job.prepare(device);
      dispatcher.prepared(state, claim.profile());
      return;
    }
    long start = System.nanoTime();
    Shard shard = running.job.run(device, claim.from, claim.count);
    long end = System.nanoTime();
    long nanos = end - start - device.usage.setUpNanos;
    if (!state.jvm && !claim.withdrawn && claim.purpose == Claim.Purpose.WORK) {
      spotCheck(shard, claim.profile(), nanos);
    }
    boolean wanted = dispatcher.ran(claim, nanos, end);
    long checked = System.nanoTime();
    if (claim.purpose == Claim.Purpose.WORK && !running.isDone()) {
      running.meter.ran(state.index, wanted ? claim.count : 0, claim.start, checked, device.usage);
    }
    if (wanted) {
      running.commit(shard);
      running.meter.busy(state.index, checked, System.nanoTime());
      dispatcher.committed(claim);
    }
  }

  /** Checks a session's first run, and then whenever the device's work has paid for a check. */
  private void spotCheck(Shard shard, DeviceProfile profile, long runNanos) {
    long units = shard.sampleUnits();
    profile.checkCredit += runNanos * dispatcher.policy.spotCheckShare();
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
