package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.NavigationGraph.NO_CELL;

import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import java.util.Arrays;
import org.eclipse.collections.impl.map.mutable.primitive.IntIntHashMap;
import org.eclipse.collections.impl.map.mutable.primitive.LongIntHashMap;

/**
 * Which flow field each agent follows. Goals with one source cell share a field, and a field keeps
 * its number for as long as an agent needs it, so that devices compute only the new ones.
 */
final class Routes {
  private static final int NO_FIELD = -1;
  private static final int UNKNOWN = -2;

  final NavigationGraph graph;

  /** For each field that the devices have room for, its source, or no cell if it was never used. */
  int[] sources = {NO_CELL};

  /** For each slot, its field, or a negative number. */
  int[] fields = {};

  /** Counts the calls of {@link #assign}. */
  long revision;

  private LongIntHashMap sourcesOfGoals = new LongIntHashMap();

  Routes(NavigationGraph graph) {
    this.graph = graph;
  }

  /** Brings the fields up to the agents' goals, or throws and changes nothing. */
  void assign(AgentStore store) {
    int[] wanted = sourcesOfSlots(store);
    IntIntHashMap fieldsOfSources = new IntIntHashMap();
    for (int source : wanted) {
      if (source != NO_CELL) {
        fieldsOfSources.put(source, NO_FIELD);
      }
    }
    makeRoom(fieldsOfSources.size());
    for (int field = 0; field < sources.length; field++) {
      if (fieldsOfSources.containsKey(sources[field])) {
        fieldsOfSources.put(sources[field], field);
      }
    }
    int free = 0;
    for (int slot = 0; slot < wanted.length; slot++) {
      int source = wanted[slot];
      if (source != NO_CELL && fieldsOfSources.get(source) == NO_FIELD) {
        while (fieldsOfSources.containsKey(sources[free])) {
          free++;
        }
        sources[free] = source;
        fieldsOfSources.put(source, free);
      }
      wanted[slot] = fieldsOfSources.getIfAbsent(source, NO_FIELD);
    }
    fields = wanted;
    revision++;
  }

  private int[] sourcesOfSlots(AgentStore store) {
    LongIntHashMap known = new LongIntHashMap();
    int[] wanted = new int[store.size()];
    Arrays.fill(wanted, NO_CELL);
    for (int slot = 0; slot < wanted.length; slot++) {
      if (store.hasGoal(slot)) {
        float x = store.trait(slot, Traits.AIM_X);
        float y = store.trait(slot, Traits.AIM_Y);
        long goal =
            (long) Float.floatToIntBits(x) << 32 | Integer.toUnsignedLong(Float.floatToIntBits(y));
        int source = known.getIfAbsent(goal, sourcesOfGoals.getIfAbsent(goal, UNKNOWN));
        wanted[slot] = source == UNKNOWN ? graph.sourceOf(x, y) : source;
        known.put(goal, wanted[slot]);
      }
    }
    sourcesOfGoals = known;
    return wanted;
  }

  private void makeRoom(int needed) {
    int most = SwarmLimits.CELLS_IN_ALL_FIELDS / graph.area.cells();
    if (needed > most) {
      throw new IllegalStateException(
          ("the goals lie in %d different cells, and an area of %d cells allows %d; share goals,"
                  + " or use larger cells")
              .formatted(needed, graph.area.cells(), most));
    }
    int before = sources.length;
    if (needed > before) {
      sources = Arrays.copyOf(sources, Math.min(most, needed + needed / 4));
      Arrays.fill(sources, before, sources.length, NO_CELL);
    }
  }
}
