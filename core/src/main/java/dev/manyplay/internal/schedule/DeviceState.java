package dev.manyplay.internal.schedule;

import dev.manyplay.Report;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One device's place in the scheduler, and its health. Guarded by the dispatcher. */
final class DeviceState {
  /** The longest back-off, and the length of a quarantine, in first back-offs. */
  static final int LONGEST_REST = 64;

  final int index;
  final DeviceFacts facts;
  final ManagedDevice device;
  final boolean jvm;

  /** Whether it works only where the chosen devices cannot. */
  final boolean standBy;

  final Latch wakeUp = new Latch();
  final Queue<DeviceCall> calls = new ArrayDeque<>();

  /** Tasks of many launches that wait for their next turn. */
  final Queue<DeviceTask> paused = new ArrayDeque<>();

  @Nullable Thread thread;
  @Nullable DeviceTask task;
  @Nullable RunningJob calibration;
  boolean callWasLast;

  /** Whether new work goes before the paused tasks, one of which had the last turn. */
  boolean newWorkFirst;

  /** Whether its thread sleeps until it is woken, as it does when no job runs. */
  volatile boolean sleeping;

  /** Counts the sessions that were given up. Buffers and kernels last for one epoch. */
  volatile int epoch;

  /** Whether its thread is in a call that has passed the deadline. */
  volatile boolean hung;

  private final Policy policy;
  private Report.@Nullable Failure lastFailure;
  private @Nullable DeviceException lastCause;
  private long restUntil;
  private long restNanos;
  private long shardCap = Long.MAX_VALUE;
  private long cappedUntil;

  DeviceState(int index, Adapter adapter, boolean standBy, Policy policy) {
    this.index = index;
    this.standBy = standBy;
    this.policy = policy;
    facts = adapter.facts();
    jvm = facts.backend().equals("jvm");
    device = new ManagedDevice(index, adapter, jvm, policy);
  }

  DeviceProfile newProfile() {
    // Few enough that the time of a first launch is that of one unit.
    long probe = Math.max(1, facts.lanes() / (facts.gpu() ? 64 : 16));
    return new DeviceProfile(device.newSizer(probe, LaunchSizer.USUAL_GROWTH));
  }

  /** Returns why the device takes no work now, or null if it does. */
  Report.@Nullable Failure absence(long now) {
    return lastFailure != null && (hung || now - restUntil < 0) ? lastFailure : null;
  }

  Report.@Nullable Failure absence(DeviceProfile profile, long now) {
    boolean refused = profile.refusal != null && now - profile.refusedUntil < 0;
    return refused ? profile.refusal : absence(now);
  }

  /** Guesses how long its task goes on. */
  double busyNanos(long now) {
    return task == null ? 0 : task.nanosLeft(now);
  }

  /** Removes and returns all the tasks that wait for this session. */
  List<DeviceTask> drain() {
    List<DeviceTask> waiting = new ArrayList<>(calls);
    waiting.addAll(paused);
    calls.clear();
    paused.clear();
    return waiting;
  }

  boolean hasPaused(RunningJob running) {
    for (DeviceTask waiting : paused) {
      if (waiting instanceof Assignment assignment && assignment.running.equals(running)) {
        return true;
      }
    }
    return false;
  }

  /** Returns what ended an earlier epoch. */
  DeviceException loss() {
    return lastCause == null
        ? new DeviceException(DeviceException.Reason.LOST, "the device was lost")
        : new DeviceException(
            lastCause.reason(), String.valueOf(lastCause.getMessage()), lastCause);
  }

  /** Keeps the device out, for twice as long as last time unless that was long ago. */
  Report.Failure rest(DeviceException cause, boolean quarantine, long now) {
    long longest = LONGEST_REST * policy.backOffNanos;
    boolean recent = lastFailure != null && now - restUntil < longest;
    restNanos =
        quarantine ? longest : Math.min(longest, recent ? 2 * restNanos : policy.backOffNanos);
    restUntil = now + restNanos;
    lastCause = cause;
    lastFailure =
        failure(
            cause,
            (quarantine ? "its share is done again elsewhere" : "its work moves elsewhere")
                + ", and it is tried again after "
                + restNanos / 1_000_000
                + " ms");
    return lastFailure;
  }

  /** Keeps the device from one kind of job. */
  Report.Failure refuse(DeviceProfile profile, DeviceException cause, long now) {
    boolean forGood = cause.reason() == DeviceException.Reason.UNSUPPORTED;
    profile.refusedUntil =
        now + (forGood ? Long.MAX_VALUE / 2 : LONGEST_REST * policy.backOffNanos);
    profile.refusal = failure(cause, "this kernel runs elsewhere");
    return profile.refusal;
  }

  Report.Failure halve(long failedCount, DeviceException cause, long now) {
    shardCap = failedCount / 2;
    cappedUntil = now + LONGEST_REST / 4 * policy.backOffNanos;
    return failure(cause, "it goes on with half as much at a time");
  }

  /** Returns the most units for one run, which running out of memory lowers for a while. */
  long shardCap(long now) {
    if (shardCap != Long.MAX_VALUE && now - cappedUntil > 0) {
      shardCap = Long.MAX_VALUE;
      device.restoreBudget();
    }
    return shardCap;
  }

  private Report.Failure failure(DeviceException cause, String consequence) {
    String kind = cause.reason().name().toLowerCase(Locale.ROOT).replace('_', '-');
    return new Report.Failure(facts.id(), kind, cause.getMessage() + "; " + consequence);
  }
}
