package dev.manyplay.internal.swarm;

import dev.manyplay.Report;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The steps that each executor takes in its region, as a swarm of its own.
 *
 * <p>It also holds and moves the ghosts in a halo around the region. Those at the halo's edge lack
 * neighbours and go wrong, and in each step the error spreads inwards by at most the neighbour
 * distance and one stride. The halo is as wide as that takes between two exchanges. At an exchange,
 * each region keeps the agents that now stand in it, and sends copies to the halos of others. So a
 * migrant has always arrived as a ghost.
 *
 * @param stride no agent moves farther along an axis in one step
 */
record RegionSteps(
    World world,
    @Nullable NavigationArea area,
    RegionGrid grid,
    int steps,
    int stepsPerExchange,
    double stride)
    implements Cluster.Work<RegionSteps.Start, RegionSteps.End> {

  /** A region, and the {@link WholeAgents} in it and in its halo. */
  @SuppressWarnings("ArrayRecordComponent")
  record Start(int region, int[] agents) {}

  /** The agents that stand in a region after the last step. */
  @SuppressWarnings("ArrayRecordComponent")
  record End(int[] ids, float[] motion, Report report) {}

  double halo() {
    return stepsPerExchange * (world.margin + stride);
  }

  @Override
  public End run(Start start, Cluster.Site site) {
    int[] neighbours = grid.neighbours(start.region, halo());
    // No task begins before all are linked, so that the failure of any reaches the others.
    site.exchange(neighbours, new int[neighbours.length][0]);
    try (Simulation swarm =
        new Simulation(site.core().scheduler(), null, world, new Obstacles(), area)) {
      WholeAgents.addAll(start.agents, swarm.current());
      for (int done = 0; done < steps; ) {
        if (done > 0) {
          exchange(swarm.current(), neighbours, site);
        }
        int count = Math.min(stepsPerExchange, steps - done);
        float[] before = swarm.current().motion.clone();
        swarm.step(count);
        keepOwn(swarm.current(), before, count, start.region);
        done += count;
      }
      AgentStore store = swarm.current();
      return new End(
          IntStream.range(0, store.size()).map(store::idAt).toArray(),
          Arrays.copyOf(store.motion, store.size() * Motion.WORDS),
          swarm.report());
    }
  }

  /** Goes downwards, because the last agent takes the slot of one that is removed. */
  private void keepOwn(AgentStore store, float[] before, int count, int region) {
    double farthest = count * stride;
    for (int slot = store.size() - 1; slot >= 0 && grid.size() > 1; slot--) {
      int at = slot * Motion.WORDS;
      float x = store.motion[at + Motion.X];
      float y = store.motion[at + Motion.Y];
      if (Math.abs(x - before[at + Motion.X]) > farthest
          || Math.abs(y - before[at + Motion.Y]) > farthest) {
        throw new IllegalStateException(
            "agent " + store.idAt(slot) + " outran the halo between two regions");
      }
      if (!grid.reaches(region, x, y, 0)) {
        store.remove(slot);
      }
    }
  }

  private void exchange(AgentStore store, int[] neighbours, Cluster.Site site) {
    double halo = halo();
    int[][] messages = new int[neighbours.length][];
    for (int i = 0; i < neighbours.length; i++) {
      WholeAgents ghosts = new WholeAgents();
      for (int slot = 0, size = store.size(); slot < size; slot++) {
        int at = slot * Motion.WORDS;
        if (grid.reaches(
            neighbours[i], store.motion[at + Motion.X], store.motion[at + Motion.Y], halo)) {
          ghosts.add(store, slot);
        }
      }
      messages[i] = ghosts.toArray();
    }
    for (int[] ghosts : site.exchange(neighbours, messages)) {
      WholeAgents.addAll(ghosts, store);
    }
  }
}
