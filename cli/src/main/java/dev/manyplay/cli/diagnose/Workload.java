package dev.manyplay.cli.diagnose;

import dev.manyplay.Batch;
import dev.manyplay.Game;

/**
 * The batch to explain.
 *
 * @param first its first position
 */
public record Workload(Batch batch, Game first, int positions, long rolloutsEach) {
  long rollouts() {
    return positions * rolloutsEach;
  }
}
