package dev.manyplay.internal.schedule;

import dev.manyplay.Report;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import java.lang.System.Logger.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a device that fails, and of its work. */
final class Failover {
  private Failover() {}

  /** Deals with what a step threw, on the device's thread. */
  static void failed(Board board, Station station, Step step, DeviceException cause) {
    if (cause.reason() == Reason.WRONG_ANSWER
        && !station.jvm
        && kernelAtFault(step, cause) == null) {
      revoke(board, station);
    }
    Report.Failure failure = null;
    synchronized (board) {
      if (!station.hung) {
        failure = apply(board, station, step, cause);
      }
    }
    log(failure, cause);
  }

  /** Gives up on each device whose call has passed its deadline. */
  static void checkDeadlines(Board board) {
    for (Station station : board.stations) {
      DeviceException cause;
      Report.Failure failure = null;
      synchronized (board) {
        cause = station.device.expire(System.nanoTime());
        if (cause != null && station.thread != null) {
          station.hung = true;
          failure = apply(board, station, station.step, cause);
          station.thread.interrupt();
        }
      }
      log(failure, cause);
    }
  }

  /**
   * Takes back all that a device has committed to running jobs. The jobs are held open meanwhile,
   * because they forget its results outside the board's lock.
   */
  private static void revoke(Board board, Station station) {
    List<Claim> holds;
    synchronized (board) {
      holds =
          board.jobs.stream()
              .filter(running -> running.ledger.hasCommitted(station.index))
              .map(running -> new Claim(Claim.Purpose.WORK, running, station, 0, 0, 0))
              .toList();
      for (Claim hold : holds) {
        hold.committing = true;
        hold.running.ledger.claims.add(hold);
      }
    }
    holds.forEach(hold -> hold.running.revoke(station.index));
    synchronized (board) {
      for (Claim hold : holds) {
        Running running = hold.running;
        running.meter.revoked(station.index, running.ledger.revoke(station.index));
        running.ledger.withdraw(hold);
      }
    }
  }

  private static Report.@Nullable Failure apply(
      Board board, Station station, @Nullable Step step, DeviceException cause) {
    long now = System.nanoTime();
    Reason reason = cause.reason();
    Standing refusing = kernelAtFault(step, cause);
    Report.Failure failure;
    if (reason == Reason.OUT_OF_MEMORY && step instanceof Claim claim && claim.count > 1) {
      failure = station.halve(claim.count, cause, now);
      station.device.halveBudget();
    } else if (station.jvm) {
      station.rehearsal = null;
      giveUp(board, step, cause);
      return null;
    } else if (refusing != null) {
      failure = station.refuse(refusing, cause, now);
    } else {
      failure = station.rest(cause, reason == Reason.WRONG_ANSWER, now);
      if (reason == Reason.LOST || reason == Reason.HUNG || reason == Reason.WRONG_ANSWER) {
        endEpoch(station, failure);
      }
    }
    if (step != null) {
      step.meter().failed(failure);
    }
    if (step instanceof Claim claim) {
      claim.running.ledger.withdraw(claim);
    } else if (step instanceof Errand errand) {
      errand.finish(cause);
    }
    for (Running running : List.copyOf(board.jobs)) {
      if (station.absence(running.standings[station.index], now) != null) {
        running.ledger.undeal(station.index);
        running.meter.failed(failure);
      }
      board.finishIfSettled(running);
    }
    board.wakeAll();
    return failure;
  }

  /** Returns the standing to mark if one kernel is at fault and the device is sound. */
  private static @Nullable Standing kernelAtFault(@Nullable Step step, DeviceException cause) {
    boolean preparing = !(step instanceof Claim claim) || claim.purpose == Claim.Purpose.PREPARE;
    boolean kernel =
        cause.reason() == Reason.UNSUPPORTED
            || cause.reason() == Reason.BUILD_FAILED
            || (cause.reason() == Reason.WRONG_ANSWER && preparing);
    if (!kernel || step == null) {
      return null;
    }
    return step instanceof Claim claim ? claim.standing() : ((Errand) step).standing;
  }

  private static void endEpoch(Station station, Report.Failure failure) {
    int next = station.epoch + 1; // Only the holder of the board's lock writes it.
    station.epoch = next;
    for (Errand errand : station.errands) {
      errand.meter().failed(failure);
      errand.finish(station.loss());
    }
    station.errands.clear();
  }

  private static void giveUp(Board board, @Nullable Step step, DeviceException cause) {
    RuntimeException last =
        new IllegalStateException("the JVM could not do the work: " + cause.getMessage(), cause);
    if (step instanceof Claim claim) {
      board.abort(claim.running, last);
    } else if (step instanceof Errand errand) {
      errand.finish(last);
    }
  }

  private static void log(Report.@Nullable Failure failure, @Nullable DeviceException cause) {
    if (failure != null) {
      // The report is the place for failures; a game's console is not, unless it asks.
      System.getLogger("dev.manyplay")
          .log(Level.DEBUG, failure.device() + ": " + failure.message(), cause);
    }
  }
}
