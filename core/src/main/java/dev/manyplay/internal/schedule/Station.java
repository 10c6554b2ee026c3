package dev.manyplay.internal.schedule;

import dev.manyplay.Report;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One device's place in the scheduler, and its health. Guarded by the board. */
final class Station {
  /** The longest back-off, and the length of a quarantine, in first back-offs. */
  static final int LONGEST_REST = 64;

  private static final double LAUNCH_FILL = 0.8;

  final int index;
  final DeviceFacts facts;
  final OpenDevice device;
  final boolean jvm;

  /** Whether it works only where the chosen devices cannot. */
  final boolean standBy;

  final Latch bell = new Latch();
  final Queue<Errand> errands = new ArrayDeque<>();
  @Nullable Thread thread;
  @Nullable Step step;
  @Nullable Running rehearsal;
  boolean errandWasLast;

  /** Whether its thread sleeps until the bell rings, as it does when no job runs. */
  volatile boolean dozing;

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

  Station(int index, Adapter adapter, boolean standBy, Policy policy) {
    this.index = index;
    this.standBy = standBy;
    this.policy = policy;
    facts = adapter.facts();
    jvm = facts.backend().equals("jvm");
    device = new OpenDevice(index, adapter, jvm, policy);
  }

  Standing newStanding() {
    // Few enough that the time of a first launch is that of one unit.
    long probe = Math.max(1, facts.lanes() / (facts.gpu() ? 64 : 16));
    return new Standing(new Speed(probe, (long) (policy.launchNanos() * LAUNCH_FILL)));
  }

  /** Returns why the device takes no work now, or null if it does. */
  Report.@Nullable Failure absence(long now) {
    return lastFailure != null && (hung || now - restUntil < 0) ? lastFailure : null;
  }

  Report.@Nullable Failure absence(Standing standing, long now) {
    boolean refused = standing.refusal != null && now - standing.refusedUntil < 0;
    return refused ? standing.refusal : absence(now);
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
    long longest = LONGEST_REST * policy.backOffNanos();
    boolean recent = lastFailure != null && now - restUntil < longest;
    restNanos =
        quarantine ? longest : Math.min(longest, recent ? 2 * restNanos : policy.backOffNanos());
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
  Report.Failure refuse(Standing standing, DeviceException cause, long now) {
    boolean forGood = cause.reason() == DeviceException.Reason.UNSUPPORTED;
    standing.refusedUntil =
        now + (forGood ? Long.MAX_VALUE / 2 : LONGEST_REST * policy.backOffNanos());
    standing.refusal = failure(cause, "this kernel runs elsewhere");
    return standing.refusal;
  }

  Report.Failure halve(long failedCount, DeviceException cause, long now) {
    shardCap = failedCount / 2;
    cappedUntil = now + LONGEST_REST / 4 * policy.backOffNanos();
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
