package dev.manyplay.internal.schedule;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides from measured speeds which devices take how much of a job. Runs under the dispatcher's
 * lock.
 */
final class Balancer {
  /** About what it costs to bring in a second thread. */
  private static final double HAND_OFF_NANOS = 15_000;

  private static final double WORTHWHILE = 0.9;
  private static final double NEARLY_ALL = 0.85;
  private static final double LATE = 1.5;
  private static final double GRACE_NANOS = 100_000;

  /** A CPU device this far behind a GPU adds less than it costs the threads that feed the GPU. */
  private static final double NEGLIGIBLE = 0.02;

  /**
   * The stand-by JVM shares an urgent job if alone it would take at most this many times as long.
   */
  private static final double WITHIN_REACH = 2;

  private final List<DeviceState> states;
  private final boolean jvmRival;

  // By device, for one decision.
  private final double[] busy;
  private final double[] rates;

  Balancer(List<DeviceState> states, boolean jvmRival) {
    this.states = states;
    this.jvmRival = jvmRival;
    busy = new double[states.size()];
    rates = new double[states.size()];
  }

  boolean takesPart(DeviceState state, RunningJob running, long now) {
    if (running.jvmOnly) {
      return state.jvm;
    } else if (state.absence(running.profiles[state.index], now) != null) {
      return false;
    } else if (!state.standBy || running.jvmInvited) {
      return true;
    }
    for (DeviceState other : states) {
      if (!other.standBy && other.absence(running.profiles[other.index], now) == null) {
        return false;
      }
    }
    return true;
  }

  static boolean prepared(DeviceState state, RunningJob running) {
    return running.profiles[state.index].preparedIn == state.epoch;
  }

  static boolean needsCalibration(DeviceState state, RunningJob running, long now) {
    LaunchSizer sizer = running.profiles[state.index].sizer;
    return !prepared(state, running)
        || sizer.needsMeasuring(calibrationSize(state, running, now), now);
  }

  static long calibrationSize(DeviceState state, RunningJob running, long now) {
    long limit = running.profiles[state.index].sizer.limit();
    return Math.min(running.tracker.units, Math.min(limit, state.shardCap(now)));
  }

  /** Returns false if the stand-by JVM is known to be far behind a device that is ready. */
  boolean jvmMayHelp(RunningJob running, long now) {
    DeviceState jvm = states.get(states.size() - 1);
    if (!jvm.standBy || needsCalibration(jvm, running, now)) {
      return jvm.standBy;
    }
    double alone = running.profiles[jvm.index].sizer.nanos(running.tracker.units);
    for (DeviceState state : states) {
      LaunchSizer sizer = running.profiles[state.index].sizer;
      if (!state.standBy
          && !state.device.isSettingUp()
          && sizer.known()
          && prepared(state, running)
          && alone > WITHIN_REACH * (state.busyNanos(now) + sizer.nanos(running.tracker.units))) {
        return false;
      }
    }
    return true;
  }

  /** Lets the stand-by JVM compete if spot checks suggest that it beats the chosen device. */
  void considerJvm(RunningJob running) {
    if (jvmRival && !running.jvmInvited && states.size() == 2) {
      DeviceProfile chosen = running.profiles[0];
      long units = Math.min(running.tracker.units, chosen.sizer.limit());
      if (chosen.replayNanos > 0 && chosen.sizer.settled(units)) {
        double rounds = Math.ceil((double) units / running.profiles[1].sizer.probe());
        running.jvmInvited =
            rounds * chosen.replayNanos + HAND_OFF_NANOS < chosen.sizer.nanos(units);
      }
    }
  }

  /** Returns a device's fair share of the waiting units; 0 if the job ends sooner without it. */
  long share(DeviceState asking, RunningJob running, long now) {
    long left = running.tracker.open.units();
    int best = -1;
    double soonest = Double.MAX_VALUE;
    int unmeasured = 0;
    for (DeviceState state : states) {
      int i = state.index;
      LaunchSizer sizer = running.profiles[i].sizer;
      rates[i] = 0;
      if (!takesPart(state, running, now) || (running.urgent && state.device.isSettingUp())) {
        continue;
      }
      if (sizer.known() && prepared(state, running)) {
        long launch = Math.min(left, sizer.limit());
        busy[i] = state.busyNanos(now);
        rates[i] = launch / sizer.nanos(launch);
        double end = busy[i] + left / rates[i];
        if (end < soonest) {
          soonest = end;
          best = i;
        }
      } else if (!(state.task instanceof Assignment assignment
          && assignment.purpose == Assignment.Purpose.WORK)) {
        unmeasured++;
      }
    }
    if (best < 0) {
      return (left - 1) / Math.max(1, unmeasured) + 1;
    }
    dropUnhelpful(running, left, best, soonest);
    double share = shareOf(asking.index, best, finish(left));
    return share >= NEARLY_ALL * left ? left : Math.max(asking.index == best ? 1 : 0, (long) share);
  }

  private void dropUnhelpful(RunningJob running, long left, int best, double alone) {
    double finish = finish(left);
    for (int i = 0; i < rates.length; i++) {
      if (i != best && rates[i] > 0) {
        LaunchSizer sizer = running.profiles[i].sizer;
        long launch = Math.min(sizer.limit(), (long) shareOf(i, best, finish));
        boolean crowdsHost =
            states.get(best).facts.gpu()
                && !states.get(i).facts.gpu()
                && rates[i] < NEGLIGIBLE * rates[best];
        if (launch < 1
            || crowdsHost
            || busy[i] + HAND_OFF_NANOS + sizer.nanos(launch) > WORTHWHILE * alone) {
          rates[i] = 0;
        }
      }
    }
  }

  /** Returns when all the devices would end together, counted from now. */
  private double finish(long left) {
    double work = left;
    double rate = 0;
    for (int i = 0; i < rates.length; i++) {
      work += rates[i] * busy[i];
      rate += rates[i];
    }
    return work / rate;
  }

  private double shareOf(int device, int best, double finish) {
    // A much slower device gains little by a full share, and costs much if it is late.
    double caution = rates[device] < rates[best] / 4 ? 0.5 : 1;
    return caution * rates[device] * (finish - busy[device]);
  }

  /**
   * Returns an assignment that an idle device would finish well before its holder, or that is
   * overdue.
   */
  @Nullable Assignment laggard(DeviceState idle, RunningJob running, long now) {
    LaunchSizer sizer = running.profiles[idle.index].sizer;
    if (sizer.known()) {
      for (Assignment assignment : running.tracker.assignments) {
        if (assignment.rival == null && !assignment.challenger && !assignment.committing) {
          double own = sizer.nanos(assignment.count) + GRACE_NANOS;
          double expected = assignment.expectedNanos();
          double elapsed = now - assignment.start;
          if (expected - elapsed > LATE * own || elapsed > LATE * expected + own) {
            return assignment;
          }
        }
      }
    }
    return null;
  }
}
