package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link ResidentJob} going. It takes checkpoints, balances the devices, and after a
 * failure restores the job on those that are left, or on the JVM, and replays. One thread at a
 * time.
 */
public final class ResidentRunner implements AutoCloseable {
  private static final int FIRST_BALANCE_STEPS = 2;
  private static final int LONGEST_BALANCE_STEPS = 64;

  /** How long a job goes without a device that failed, in intervals between checkpoints. */
  private static final long RETRY_INTERVALS = 4;

  private final Scheduler scheduler;
  private final int mostDevices;
  private final Predicate<DeviceFacts> able;
  private final int checkpointSteps;
  private final Function<DeviceGroup, ResidentJob> restore;
  private final Set<DeviceFacts> failed = new HashSet<>();
  private @Nullable DeviceGroup group;
  private @Nullable ResidentJob job;

  /** The step that the caller has reached. */
  private long now;

  /** The step that the devices have reached, which is behind {@link #now} in a replay. */
  private long reached;

  private long checkpoint;
  private long balanceAt;
  private int balanceSteps;
  private long retryAt;

  /**
   * Touches no device before the first step.
   *
   * @param mostDevices how many of the largest working devices the job gets
   * @param checkpointSteps the most steps that a lost device costs
   * @param restore makes the job from its last checkpoint, or at first from its initial state
   */
  public ResidentRunner(
      Scheduler scheduler,
      int mostDevices,
      int checkpointSteps,
      Function<DeviceGroup, ResidentJob> restore) {
    this(scheduler, mostDevices, facts -> true, checkpointSteps, restore);
  }

  /** Takes only the devices that are able to run the job, or else the JVM. */
  public ResidentRunner(
      Scheduler scheduler,
      int mostDevices,
      Predicate<DeviceFacts> able,
      int checkpointSteps,
      Function<DeviceGroup, ResidentJob> restore) {
    this.able = able;
    this.scheduler = scheduler;
    this.mostDevices = mostDevices;
    this.checkpointSteps = checkpointSteps;
    this.restore = restore;
  }

  /** Returns the steps taken, also after an interrupt. Replays do not count. */
  public long steps() {
    return now;
  }

  public void step(long steps, Meter meter) {
    advance(now + steps, false, null, meter);
  }

  /** Brings the checkpoint up to the last step. Only then may the host edit what steps read. */
  public void checkpoint(Meter meter) {
    advance(now, true, null, meter);
  }

  public boolean isCheckpointed() {
    return checkpoint == now;
  }

  /**
   * Runs a read of the job's devices as of the last step, again after a failure. The checkpoint
   * must be older than that step.
   */
  public void inspect(Runnable read, Meter meter) {
    advance(now, false, read, meter);
  }

  /** Frees the devices. A later step restores the job. */
  @Override
  public void close() {
    if (group != null) {
      group.close();
    }
    group = null;
    job = null;
    reached = checkpoint;
  }

  private void advance(long target, boolean save, @Nullable Runnable read, Meter meter) {
    Runnable unread = read;
    while (reached < target || (save && checkpoint < target) || unread != null) {
      DeviceGroup devices = group == null ? reserve(meter) : group;
      devices.meter = meter;
      boolean sound = false;
      try {
        job = job == null ? restore.apply(devices) : job;
        if (unread != null && reached == target) {
          unread.run();
          unread = null;
        } else {
          proceed(job, devices, target);
        }
        sound = true;
      } catch (DeviceException e) {
        // The JVM comes last, whatever is excluded, so its second failure is the end.
        if (devices.failed == null || !failed.add(devices.failed)) {
          throw new IllegalStateException("no device can do the work: " + e.getMessage(), e);
        }
      } finally {
        if (!sound) {
          close();
        }
      }
    }
  }

  /** Takes some steps or a checkpoint, whichever is due. */
  private void proceed(ResidentJob running, DeviceGroup devices, long target) {
    long pause =
        Math.min(Math.min(target, checkpoint + checkpointSteps), Math.min(balanceAt, retryAt));
    if (reached < pause) {
      reached += running.step(reached, pause - reached);
      now = Math.max(now, reached);
      checkpoint = Math.max(checkpoint, running.checkpointedStep());
      return;
    }
    if (checkpoint < reached) {
      running.checkpoint();
      checkpoint = reached;
    }
    if (reached >= balanceAt) {
      if (devices.rebalance()) {
        running.rebalance();
      }
      balanceSteps = Math.min(LONGEST_BALANCE_STEPS, 2 * balanceSteps);
      balanceAt = reached + balanceSteps;
    }
    if (reached >= retryAt) {
      failed.clear();
      close();
    }
  }

  private DeviceGroup reserve(Meter meter) {
    group =
        scheduler.reserve(mostDevices, facts -> able.test(facts) && !failed.contains(facts), meter);
    balanceSteps = FIRST_BALANCE_STEPS;
    balanceAt = group.size() > 1 ? reached + balanceSteps : Long.MAX_VALUE;
    List<DeviceFacts> best =
        scheduler.devices().stream()
            .filter(able)
            .sorted(Scheduler.largestFirst())
            .limit(mostDevices)
            .toList();
    retryAt =
        best.isEmpty() || best.equals(group.facts())
            ? Long.MAX_VALUE
            : reached + RETRY_INTERVALS * checkpointSteps;
    return group;
  }
}
