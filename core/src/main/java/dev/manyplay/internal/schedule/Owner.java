package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;
import java.util.concurrent.CancellationException;

/** The loop of the one thread that talks to a device. */
final class Owner implements Runnable {
  private static final long SHORTEST_NAP_NANOS = 200_000;
  private static final long LONGEST_NAP_NANOS = 5_000_000;

  private final Board board;
  private final Station station;
  private final OpenDevice device;
  private int epoch;

  Owner(Board board, Station station) {
    this.board = board;
    this.station = station;
    device = station.device;
  }

  @Override
  public void run() {
    while (!board.closed) {
      try {
        work();
      } catch (RuntimeException | Error e) {
        // Most likely the heap is full. The books may be wrong now, and nobody must wait for ever.
        board.abortAll(() -> e);
      }
    }
    device.close();
  }

  private void work() {
    long idleSince = System.nanoTime();
    long spin = 0;
    while (!board.closed) {
      Step step = board.next(station);
      if (step != null) {
        take(step);
        idleSince = System.nanoTime();
        spin = Latch.SPIN_NANOS;
      } else {
        // While a job runs, an idle device looks now and then for a launch that is overdue.
        long nap = (System.nanoTime() - idleSince) / 4;
        nap = Math.max(SHORTEST_NAP_NANOS, Math.min(LONGEST_NAP_NANOS, nap));
        station.bell.await(spin, station.dozing ? Latch.FOREVER : nap);
        spin = 0;
        Thread.interrupted();
      }
    }
  }

  private void take(Step step) {
    try {
      if (step instanceof Claim claim) {
        take(claim);
      } else if (step instanceof Errand errand) {
        take(errand);
      }
    } catch (DeviceException e) {
      if (!mayHaveReadNewInput(step, e)) {
        Failover.failed(board, station, step, e);
      }
    } catch (Throwable e) {
      giveUp(step, e);
    }
    if (epoch == station.epoch) {
      try {
        device.endStep();
      } catch (DeviceException e) {
        Failover.failed(board, station, step, e);
      }
    }
    Thread.interrupted();
    if (epoch != station.epoch) {
      device.close();
      epoch = station.epoch;
    }
    if (station.hung) {
      synchronized (board) {
        station.hung = false;
      }
    }
  }

  /**
   * A caller may reuse a job's input once the job has ended, so a later mismatch proves nothing.
   */
  private static boolean mayHaveReadNewInput(Step step, DeviceException failure) {
    return failure.reason() == DeviceException.Reason.WRONG_ANSWER
        && step instanceof Claim claim
        && claim.purpose != Claim.Purpose.PREPARE
        && claim.running.isDone();
  }

  private void giveUp(Step step, Throwable thrown) {
    if (step instanceof Errand errand) {
      errand.finish(thrown);
    } else if (step instanceof Claim claim) {
      if (thrown instanceof UnitFailure failure && claim.purpose != Claim.Purpose.PREPARE) {
        board.unitFailed(claim, failure);
      } else if (!(thrown instanceof CancellationException && unwanted(claim))) {
        board.abort(claim.running, thrown instanceof UnitFailure unit ? unit.thrown : thrown);
        synchronized (board) {
          station.rehearsal = null;
        }
      }
    }
  }

  private boolean unwanted(Claim claim) {
    return claim.withdrawn || claim.running.isDone();
  }

  private void take(Errand errand) {
    if (!errand.withdrawn) {
      device.beginStep(() -> errand.withdrawn);
      errand.work.accept(device);
      if (errand.standing != null) {
        board.prepared(station, errand.standing);
      }
      if (errand.units >= 0) {
        long start = errand.start + device.effort.setUpNanos;
        errand.meter().begin(start);
        errand.meter().ran(station.index, errand.units, start, System.nanoTime(), device.effort);
      }
      errand.meter().built(station.index, device.effort.compiler);
      errand.finish(null);
    }
  }

  private void take(Claim claim) {
    Running running = claim.running;
    device.beginStep(() -> unwanted(claim));
    if (claim.purpose == Claim.Purpose.PREPARE) {
      running.job.prepare(device);
      board.prepared(station, claim.standing());
      return;
    }
    long start = System.nanoTime();
    Shard shard = running.job.run(device, claim.from, claim.count);
    long end = System.nanoTime();
    long nanos = end - start - device.effort.setUpNanos;
    if (!station.jvm && !claim.withdrawn && claim.purpose == Claim.Purpose.WORK) {
      spotCheck(shard, claim.standing(), nanos);
    }
    boolean wanted = board.ran(claim, nanos, end);
    long checked = System.nanoTime();
    if (claim.purpose == Claim.Purpose.WORK && !running.isDone()) {
      running.meter.ran(
          station.index, wanted ? claim.count : 0, claim.start, checked, device.effort);
    }
    if (wanted) {
      running.commit(shard);
      running.meter.busy(station.index, checked, System.nanoTime());
      board.committed(claim);
    }
  }

  /** Checks a session's first run, and then whenever the device's work has paid for a check. */
  private void spotCheck(Shard shard, Standing standing, long runNanos) {
    long units = shard.sampleUnits();
    standing.checkCredit += runNanos * board.policy.spotCheckShare();
    boolean due =
        standing.checkedIn != epoch || standing.checkCredit >= units * standing.replayNanos;
    if (units > 0 && due) {
      long start = System.nanoTime();
      shard.spotCheck();
      long nanos = System.nanoTime() - start;
      double each = (double) nanos / units;
      standing.replayNanos =
          standing.replayNanos == 0 ? each : Math.min(each, 2 * standing.replayNanos);
      standing.checkCredit = Math.min(0, standing.checkCredit - nanos);
      standing.checkedIn = epoch;
      device.effort.spotChecks++;
    }
  }
}
