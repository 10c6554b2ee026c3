package dev.manyplay.internal.swarm;

import dev.manyplay.Report;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.ResidentRunner;
import dev.manyplay.internal.schedule.Scheduler;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A swarm that outlives its devices. The store is the checkpoint. Edits of traits go into a
 * journal, and all others wait for the store to be up to date, so a replay is steps and the
 * journal.
 */
public final class Simulation implements AutoCloseable {
  /** The most steps that a lost device costs. */
  private static final int CHECKPOINT_STEPS = 256;

  private final Meter meter;
  private final Obstacles obstacles;
  private final @Nullable NavigationArea area;
  private final AgentStore store = new AgentStore();
  private final TraitJournal journal = new TraitJournal();
  private final ResidentRunner runner;

  /** Takes the steps in place of the runner, if the engine has a cluster. */
  private final @Nullable ClusterCrowd remote;

  private @Nullable SwarmJob job;
  private boolean copied;

  /** Whether the store is up to date and takes all edits until the next step. */
  private boolean editing = true;

  private World world;
  private boolean changedWalls;

  /** Null unless agents navigate, and there are walls to go round. */
  private @Nullable Routes routes;

  /** The agents that the devices have room for. */
  private int capacity;

  /** Steps without agents, which need no device. */
  private long emptySteps;

  public Simulation(
      Scheduler scheduler,
      @Nullable Cluster cluster,
      World world,
      Obstacles obstacles,
      @Nullable NavigationArea area) {
    this.obstacles = obstacles;
    this.area = area;
    this.world = world;
    meter = scheduler.newMeter();
    remote = cluster == null ? null : new ClusterCrowd(cluster, store, area, meter);
    runner =
        new ResidentRunner(
            scheduler,
            Integer.MAX_VALUE,
            CHECKPOINT_STEPS,
            devices -> job = new SwarmJob(devices, this.world, store, journal, routes, capacity));
  }

  /** Returns the store for its ids and traits only: its motion may be old, and it is not edited. */
  public AgentStore members() {
    return store;
  }

  /** Returns the store as of the last step, for reading and editing. */
  public AgentStore current() {
    if (remote != null) {
      remote.catchUp();
    } else if (!editing) {
      runner.checkpoint(meter);
      journal.handOver(store);
      editing = true;
    }
    return store;
  }

  /** Returns the store for editing one slot's traits, but for its aim. */
  public AgentStore forTraits(int slot) {
    if (editing || !journal.note(runner.steps(), slot, store)) {
      current().changedTraits.set(slot / AgentStore.PAGE);
    }
    return store;
  }

  /** Returns the store for editing one slot's aim. The journal does not keep routes. */
  public AgentStore forAim(int slot) {
    if (routes != null) {
      current();
    }
    return forTraits(slot);
  }

  /** Copies, for every slot, the pair that starts at {@link Motion#X} or {@link Motion#VX}. */
  public void copyMotion(int pair, float[] into) {
    copied = false;
    if (remote != null) {
      remote.catchUp();
    } else if (!runner.isCheckpointed()) {
      runner.inspect(() -> copied = Objects.requireNonNull(job).copyMotion(pair, into), meter);
    }
    if (!copied) {
      runner.checkpoint(meter);
      store.copyMotion(pair, into);
    }
  }

  public int addObstacle(Polygon polygon) {
    world.checkFitForWalls();
    current();
    int number = obstacles.add(polygon);
    changedWalls = true;
    return number;
  }

  public void removeObstacle(int number) {
    current();
    obstacles.remove(number);
    changedWalls = true;
  }

  public void step(int steps) {
    if (store.size() == 0) {
      emptySteps += steps;
      return;
    }
    if (store.size() > capacity) {
      // Room to grow, as much as the store has kept for itself.
      capacity = store.motion.length / Motion.WORDS;
      runner.close();
    }
    if (changedWalls) {
      runner.close();
      world = world.withWalls(obstacles.polygons());
      routes = null;
      changedWalls = false;
    }
    if (remote != null) {
      remote.step(steps, world);
      return;
    }
    if (area != null && world.walled) {
      assignRoutes(area);
    }
    journal.complete(runner.steps(), store);
    long before = runner.steps();
    try {
      runner.step(steps, meter);
    } finally {
      editing &= runner.steps() == before;
    }
  }

  private void assignRoutes(NavigationArea cells) {
    if (routes == null) {
      routes = new Routes(new NavigationGraph(cells, world.walls));
      store.changedAims = true;
    }
    if (store.changedAims) {
      int room = routes.sources.length;
      routes.assign(store);
      store.changedAims = false;
      if (routes.sources.length > room) {
        runner.close();
      }
    }
  }

  public List<String> warnings() {
    return SwarmWarnings.of(current(), world);
  }

  public long steps() {
    return emptySteps + (remote == null ? runner.steps() : remote.steps());
  }

  public Report report() {
    return meter.report();
  }

  @Override
  public void close() {
    runner.close();
    job = null;
  }
}
