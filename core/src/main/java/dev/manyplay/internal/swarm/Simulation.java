package dev.manyplay.internal.swarm;

import dev.manyplay.Report;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.Pin;
import dev.manyplay.internal.schedule.Scheduler;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A swarm that outlives its devices. The roster is the checkpoint, and it is only ever edited when
 * it is up to date, so a replay is nothing but steps.
 */
public final class Simulation implements AutoCloseable {
  /** The most steps that a lost device costs. */
  private static final int CHECKPOINT_STEPS = 256;

  private static final int FIRST_BALANCE_STEPS = 2;
  private static final int LONGEST_BALANCE_STEPS = 64;

  /** How long a swarm goes without a device that failed, before it asks for it again. */
  private static final int RETRY_STEPS = 1024;

  private final Scheduler scheduler;
  private final Meter meter;
  private final World world;
  private final Roster roster = new Roster();
  private final Set<String> failed = new HashSet<>();
  private @Nullable Fleet fleet;

  /** The step that the caller has reached. */
  private long now;

  private long checkpoint;

  /** The step that the devices have reached, which is behind {@link #now} in a replay. */
  private long reached;

  private long balanceAt;
  private int balanceSteps;
  private long retryAt;

  public Simulation(Scheduler scheduler, World world) {
    this.scheduler = scheduler;
    this.world = world;
    meter = scheduler.newMeter();
  }

  /**
   * Returns the roster for its ids and traits only: its motion may be old, and it is not edited.
   */
  public Roster members() {
    return roster;
  }

  /** Returns the roster as of the last step, for reading and editing. */
  public Roster current() {
    if (checkpoint != now) {
      advance(now, true);
    }
    return roster;
  }

  public void step(int steps) {
    if (roster.size() == 0) {
      now += steps;
      checkpoint = now;
      reached = now;
    } else {
      advance(now + steps, false);
    }
  }

  public long steps() {
    return now;
  }

  public Report report() {
    return meter.report();
  }

  @Override
  public void close() {
    if (fleet != null) {
      fleet.close();
      fleet = null;
    }
    reached = checkpoint;
  }

  private void advance(long target, boolean collect) {
    while (reached < target || (collect && checkpoint < target)) {
      boolean sound = false;
      try {
        proceed(target);
        sound = true;
      } catch (Fleet.Lost lost) {
        // The JVM comes last, whatever is excluded, so its second failure is the end.
        if (!failed.add(lost.device.id())) {
          throw new IllegalStateException(
              "no device can run the swarm; " + lost.getMessage(), lost);
        }
      } finally {
        if (!sound) {
          close();
        }
      }
    }
  }

  /** Takes some steps or a checkpoint, whichever is due. */
  private void proceed(long target) {
    Fleet running = fleet();
    long pause = checkpoint + CHECKPOINT_STEPS;
    pause = Math.min(target, running.devices() > 1 ? Math.min(pause, balanceAt) : pause);
    if (reached < pause) {
      reached += running.step(pause - reached);
      now = Math.max(now, reached);
      return;
    }
    if (checkpoint < reached) {
      running.collect();
      checkpoint = reached;
    }
    if (reached >= balanceAt) {
      running.rebalance();
      balanceSteps = Math.min(LONGEST_BALANCE_STEPS, 2 * balanceSteps);
      balanceAt = reached + balanceSteps;
    }
    if (reached >= retryAt) {
      failed.clear();
      close();
    }
  }

  private Fleet fleet() {
    if (fleet != null && !fleet.fitsRoster()) {
      close();
    }
    if (fleet == null) {
      List<Pin> pins = scheduler.pinAll(facts -> !failed.contains(facts.id()));
      fleet = new Fleet(pins, meter, world, roster);
      balanceSteps = FIRST_BALANCE_STEPS;
      balanceAt = reached + balanceSteps;
      boolean complete = pins.stream().map(Pin::facts).toList().equals(scheduler.devices());
      retryAt = complete ? Long.MAX_VALUE : reached + RETRY_STEPS;
    }
    return fleet;
  }
}
