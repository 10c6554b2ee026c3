package dev.manyplay.internal.schedule;

import dev.manyplay.Report;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.UnusedGpus;
import java.lang.System.Logger.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a device that fails, and of its work. */
final class Failover {
  private Failover() {}

  /** Deals with what a task threw, on the device's thread. */
  static void failed(
      Dispatcher dispatcher, DeviceState state, DeviceTask task, DeviceException cause) {
    if (dispatcher.closed) {
      // No work is left, and closing may itself have interrupted a build.
      return;
    }
    if (cause.reason() == Reason.WRONG_ANSWER && !state.jvm && kernelAtFault(task, cause) == null) {
      revoke(dispatcher, state);
    }
    Report.Failure failure = null;
    synchronized (dispatcher) {
      if (!state.hung) {
        failure = apply(dispatcher, state, task, cause);
      }
    }
    log(state, failure, cause);
  }

  /** Gives up on each device whose call has passed its deadline. */
  static void checkDeadlines(Dispatcher dispatcher) {
    for (DeviceState state : dispatcher.states) {
      DeviceException cause;
      Report.Failure failure = null;
      synchronized (dispatcher) {
        cause = state.device.expire(System.nanoTime());
        if (cause != null && state.thread != null) {
          state.hung = true;
          failure = apply(dispatcher, state, state.task, cause);
          state.thread.interrupt();
        }
      }
      log(state, failure, cause);
    }
  }

  /**
   * Takes back all that a device has committed to running jobs. The jobs are held open meanwhile,
   * because they forget its results outside the dispatcher's lock.
   */
  private static void revoke(Dispatcher dispatcher, DeviceState state) {
    List<Assignment> holds;
    synchronized (dispatcher) {
      holds =
          dispatcher.jobs.stream()
              .filter(running -> running.tracker.hasCommitted(state.index))
              .map(running -> new Assignment(Assignment.Purpose.WORK, running, state, 0, 0, 0))
              .toList();
      for (Assignment hold : holds) {
        hold.committing = true;
        hold.running.tracker.assignments.add(hold);
      }
    }
    holds.forEach(hold -> hold.running.revoke(state.index));
    synchronized (dispatcher) {
      for (Assignment hold : holds) {
        RunningJob running = hold.running;
        running.meter.revoked(state.index, running.tracker.revoke(state.index));
        running.tracker.withdraw(hold);
      }
    }
  }

  private static Report.@Nullable Failure apply(
      Dispatcher dispatcher, DeviceState state, @Nullable DeviceTask task, DeviceException cause) {
    long now = System.nanoTime();
    Reason reason = cause.reason();
    DeviceProfile refusing = kernelAtFault(task, cause);
    Report.Failure failure;
    if (reason == Reason.OUT_OF_MEMORY
        && task instanceof Assignment assignment
        && assignment.count > 1) {
      failure = state.halve(assignment.count, cause, now);
      state.device.halveBudget();
    } else if (state.jvm) {
      state.calibration = null;
      giveUp(dispatcher, task, cause);
      return null;
    } else if (refusing != null) {
      failure = state.refuse(refusing, cause, now);
    } else {
      failure = state.rest(cause, reason == Reason.WRONG_ANSWER, now);
      if (reason == Reason.LOST || reason == Reason.HUNG || reason == Reason.WRONG_ANSWER) {
        endEpoch(state, failure);
      }
    }
    if (task != null) {
      drop(task, failure, cause);
    }
    for (RunningJob running : List.copyOf(dispatcher.jobs)) {
      if (state.absence(running.profiles[state.index], now) != null) {
        running.tracker.undeal(state.index);
        running.meter.failed(failure);
      }
      dispatcher.finishIfSettled(running);
    }
    dispatcher.wakeAll();
    return failure;
  }

  /** Returns the profile to mark if one kernel is at fault and the device is sound. */
  private static @Nullable DeviceProfile kernelAtFault(
      @Nullable DeviceTask task, DeviceException cause) {
    boolean preparing =
        !(task instanceof Assignment assignment)
            || assignment.purpose == Assignment.Purpose.PREPARE;
    boolean kernel =
        cause.reason() == Reason.UNSUPPORTED
            || cause.reason() == Reason.BUILD_FAILED
            || (cause.reason() == Reason.WRONG_ANSWER && preparing);
    if (!kernel || task == null) {
      return null;
    }
    return task instanceof Assignment assignment
        ? assignment.profile()
        : ((DeviceCall) task).profile;
  }

  private static void endEpoch(DeviceState state, Report.Failure failure) {
    int next = state.epoch + 1; // Only the holder of the dispatcher's lock writes it.
    state.epoch = next;
    state.drain().forEach(task -> drop(task, failure, state.loss()));
  }

  private static void drop(DeviceTask task, Report.Failure failure, DeviceException cause) {
    task.meter().failed(failure);
    if (task instanceof Assignment assignment) {
      assignment.running.tracker.withdraw(assignment);
    } else if (task instanceof DeviceCall call) {
      call.finish(cause);
    }
  }

  private static void giveUp(
      Dispatcher dispatcher, @Nullable DeviceTask task, DeviceException cause) {
    RuntimeException last =
        new IllegalStateException("the JVM could not do the work: " + cause.getMessage(), cause);
    if (task instanceof Assignment assignment) {
      dispatcher.abort(assignment.running, last);
    } else if (task instanceof DeviceCall call) {
      call.finish(last);
    }
  }

  private static void log(
      DeviceState state, Report.@Nullable Failure failure, @Nullable DeviceException cause) {
    if (failure != null) {
      if (state.device.facts().gpu() && cause != null && cause.reason() != Reason.OUT_OF_MEMORY) {
        UnusedGpus.warn(state.device.facts().name(), failure.message());
      }
      // Beyond that the report is the place for failures; a game's console is not, unless it asks.
      System.getLogger("dev.manyplay")
          .log(Level.DEBUG, failure.device() + ": " + failure.message(), cause);
    }
  }
}
