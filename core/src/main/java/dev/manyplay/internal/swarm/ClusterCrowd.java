package dev.manyplay.internal.swarm;

import dev.manyplay.Report;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Steps a swarm on a cluster, a region on each executor. Sending the crowd out and back costs far
 * more than a step, so steps are put off until somebody needs the store, which is the checkpoint.
 */
final class ClusterCrowd {
  /** The most steps that a lost executor costs. */
  private static final int CHECKPOINT_STEPS = 1024;

  private static final int MOST_ATTEMPTS = 4;
  private static final int MOST_STEPS_PER_EXCHANGE = 16;

  /** Of a region's side. A wider halo saves exchanges, but more ghosts must be moved. */
  private static final double HALO_SHARE = 1.0 / 32;

  /** Rounding takes a velocity a little past the top speed, and never by this factor. */
  private static final double SPEED_SLACK = 2;

  private final Cluster cluster;
  private final AgentStore store;
  private final @Nullable NavigationArea area;
  private final Meter meter;
  private @Nullable World world;
  private long taken;
  private long due;

  ClusterCrowd(Cluster cluster, AgentStore store, @Nullable NavigationArea area, Meter meter) {
    this.cluster = cluster;
    this.store = store;
    this.area = area;
    this.meter = meter;
  }

  /** Nothing may change the world or the store while steps are due. */
  void step(int steps, World now) {
    world = now;
    for (int left = steps; left > 0; ) {
      int count = (int) Math.min(left, CHECKPOINT_STEPS - due);
      due += count;
      left -= count;
      if (due == CHECKPOINT_STEPS) {
        catchUp();
      }
    }
  }

  long steps() {
    return taken + due;
  }

  /** Takes the steps that are due, and leaves their result in the store. */
  void catchUp() {
    for (int attempt = 1; due > 0 && world != null; attempt++) {
      try {
        meter.touch();
        play(world, (int) due);
        taken += due;
        due = 0;
      } catch (Cluster.LostTasks e) {
        if (attempt == MOST_ATTEMPTS) {
          throw e;
        }
        String message = e.getMessage() + "; the steps from " + taken + " on were taken again";
        meter.failed(new Report.Failure("spark", "lost", message));
      } finally {
        meter.touch();
        meter.pause();
      }
    }
  }

  private void play(World now, int steps) {
    RegionGrid grid = new RegionGrid(store.motion, store.size(), cluster.capacity().executors());
    double stride = stride(now, steps);
    int affordable = (int) (grid.side * HALO_SHARE / (now.margin + stride));
    int perExchange =
        grid.size() == 1 ? steps : Math.max(1, Math.min(affordable, MOST_STEPS_PER_EXCHANGE));
    RegionSteps work =
        new RegionSteps(now, area, grid, steps, Math.min(steps, perExchange), stride);
    try (Cluster.Sent<RegionSteps.Start, RegionSteps.End> sent = cluster.send(work, null)) {
      gather(sent.runTogether(scatter(grid, work.halo())));
    }
  }

  private double stride(World now, int steps) {
    float fastest = 0;
    float farthest = 0;
    for (int slot = 0; slot < store.size(); slot++) {
      fastest = Math.max(fastest, store.trait(slot, Traits.TOP_SPEED));
      farthest = Math.max(farthest, Math.abs(store.motion[slot * Motion.WORDS + Motion.X]));
      farthest = Math.max(farthest, Math.abs(store.motion[slot * Motion.WORDS + Motion.Y]));
    }
    double exact = SPEED_SLACK * fastest * now.timeStep();
    return exact + 2.0 * Math.ulp((float) (farthest + 2 * steps * exact));
  }

  private List<RegionSteps.Start> scatter(RegionGrid grid, double halo) {
    List<WholeAgents> regions = Stream.generate(WholeAgents::new).limit(grid.size()).toList();
    for (int slot = 0; slot < store.size(); slot++) {
      int agent = slot;
      int at = slot * Motion.WORDS;
      grid.forEachReaching(
          store.motion[at + Motion.X],
          store.motion[at + Motion.Y],
          halo,
          region -> regions.get(region).add(store, agent));
    }
    return IntStream.range(0, grid.size())
        .mapToObj(region -> new RegionSteps.Start(region, regions.get(region).toArray()))
        .toList();
  }

  /** Replaces the checkpoint only if every agent has come back, once. */
  private void gather(List<Cluster.Reply<RegionSteps.End>> replies) {
    float[] motion = new float[store.motion.length];
    BitSet returned = new BitSet(store.size());
    long count = 0;
    for (Cluster.Reply<RegionSteps.End> reply : replies) {
      RegionSteps.End end = reply.value();
      meter.ranOn(reply.executor(), end.report(), 1);
      count += end.ids().length;
      for (int i = 0; i < end.ids().length; i++) {
        int slot = store.slotOf(end.ids()[i]);
        returned.set(slot);
        System.arraycopy(end.motion(), i * Motion.WORDS, motion, slot * Motion.WORDS, Motion.WORDS);
      }
    }
    if (count != store.size() || returned.cardinality() != store.size()) {
      throw new IllegalStateException(
          "the executors gave back %d agents, %d of them different, of %d"
              .formatted(count, returned.cardinality(), store.size()));
    }
    store.motion = motion;
  }
}
