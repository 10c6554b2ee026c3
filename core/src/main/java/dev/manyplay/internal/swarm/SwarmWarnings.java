package dev.manyplay.internal.swarm;

import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import java.util.ArrayList;
import java.util.List;

/** Finds what is allowed in a swarm but will make it move badly. */
public final class SwarmWarnings {
  /** A step should span at least this many floats. */
  private static final int FLOATS_IN_A_STEP = 32;

  private SwarmWarnings() {}

  /** Returns a sentence for each kind of trouble, which names the first agent that has it. */
  public static List<String> of(AgentStore store, World world) {
    List<String> warnings = new ArrayList<>();
    addCoarseFloats(store, world, warnings);
    addShortSight(store, world, warnings);
    return List.copyOf(warnings);
  }

  private static void addCoarseFloats(AgentStore store, World world, List<String> warnings) {
    for (int slot = 0; slot < store.size(); slot++) {
      float x = store.motion[slot * Motion.WORDS + Motion.X];
      float y = store.motion[slot * Motion.WORDS + Motion.Y];
      float spacing = Math.max(Math.ulp(x), Math.ulp(y));
      float stride = store.trait(slot, Traits.TOP_SPEED) * world.timeStep();
      if (stride > 0 && stride < FLOATS_IN_A_STEP * spacing) {
        warnings.add(
            ("agent %d at (%s, %s) takes steps of at most %s where floats are %s apart, so it will"
                    + " move coarsely or not at all; move the scene nearer to the origin")
                .formatted(store.idAt(slot), x, y, stride, spacing));
        return;
      }
    }
  }

  /** Two agents can touch before they see each other if their reaches add up to the range. */
  private static void addShortSight(AgentStore store, World world, List<String> warnings) {
    int farthest = 0;
    float first = 0;
    float second = 0;
    for (int slot = 0; slot < store.size(); slot++) {
      float reach =
          store.trait(slot, Traits.RADIUS) + store.trait(slot, Traits.TOP_SPEED) * world.timeStep();
      second = Math.max(second, Math.min(first, reach));
      farthest = reach > first ? slot : farthest;
      first = Math.max(first, reach);
    }
    if (store.size() > 1 && world.heedsNeighbours() && first + second > world.range()) {
      warnings.add(
          ("agent %d and another can overlap before they see each other; raise the neighbour"
                  + " distance (neighbor_dist) from %s to well over %s")
              .formatted(store.idAt(farthest), world.range(), first + second));
    }
  }
}
