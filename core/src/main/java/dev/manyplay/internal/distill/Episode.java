package dev.manyplay.internal.distill;

import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.swarm.AgentStore;
import dev.manyplay.internal.swarm.Student;
import dev.manyplay.internal.swarm.World;
import dev.manyplay.internal.swarm.kernel.SteeringKernel;
import java.util.List;

/**
 * Four arenas, out of each other's sight, in which the agents of a square lattice trade places.
 * Each has its own spacing, radius and top speed.
 */
final class Episode {
  static final int SIDE = 10;
  static final int ARENA_AGENTS = SIDE * SIDE;
  static final int AGENTS = 4 * ARENA_AGENTS;
  static final int STEPS_PER_SAMPLE = 5;

  /** The round of the held-out episodes. */
  static final int HELD_OUT = -1;

  private static final float ARENA_PITCH = 128;

  /** The random streams of the optimiser and the batches have the negative keys. */
  private static final int FIRST_KEY = 1;

  /** Where the agents of an arena are bound. */
  private enum Traffic {
    SHUFFLE,
    COUNTERFLOW,
    CROSSING,
    THROUGH_THE_CENTRE
  }

  final AgentStore store = new AgentStore();
  final float[] goals = new float[2 * AGENTS];
  final float[] radii = new float[AGENTS];

  Episode(long seed, int round, long number) {
    RandomStream random = new RandomStream();
    random.family(seed, FIRST_KEY + round);
    random.start(number);
    for (Traffic traffic : Traffic.values()) {
      addArena(traffic, random);
    }
  }

  /** Returns a swarm's default settings. */
  static World world(Student student) {
    return new World(0.1f, 5, SteeringKernel.MAX_NEIGHBOURS, 2, 2, List.of(), student);
  }

  private void addArena(Traffic traffic, RandomStream random) {
    float spacing = 2.2f + 1.4f * random.nextFloat();
    float radius = 0.35f + 0.2f * random.nextFloat();
    float speed = 1.25f + 0.75f * random.nextFloat();
    int arena = store.size() / ARENA_AGENTS;
    float left = ARENA_PITCH * (float) (arena - 2);
    int[] shuffled = new int[ARENA_AGENTS];
    for (int cell = 0; cell < ARENA_AGENTS; cell++) {
      int other = random.nextInt(cell + 1);
      shuffled[cell] = shuffled[other];
      shuffled[other] = cell;
    }
    for (int cell = 0; cell < ARENA_AGENTS; cell++) {
      int column = cell % SIDE;
      int row = cell / SIDE;
      int sideways = row * SIDE + (column + SIDE / 2) % SIDE;
      int goal =
          switch (traffic) {
            case SHUFFLE -> shuffled[cell];
            case COUNTERFLOW -> sideways;
            // Both moves change the colour of a chessboard's square, so no goal is taken twice.
            case CROSSING ->
                (row + column) % 2 == 0 ? sideways : (cell + ARENA_AGENTS / 2) % ARENA_AGENTS;
            case THROUGH_THE_CENTRE -> ARENA_AGENTS - 1 - cell;
          };
      float x = left + spacing * (float) column + random.nextFloat() - 0.5f;
      float y = spacing * (float) row + random.nextFloat() - 0.5f;
      int slot = store.add(store.size(), x, y, radius, speed);
      int goalRow = goal / SIDE;
      goals[2 * slot] = left + spacing * (float) (goal % SIDE);
      goals[2 * slot + 1] = spacing * (float) goalRow;
      radii[slot] = radius;
      store.setAim(slot, true, goals[2 * slot], goals[2 * slot + 1]);
    }
  }
}
