package dev.manyplay.internal.tree;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Terminates;

/** The evaluator that plays a leaf's rollouts in the lane that selected it. Part of a workspace. */
@Terminates
public final class LaneRollouts {
  private final long[] sums;

  public LaneRollouts(int maxPlayers) {
    sums = new long[maxPlayers];
  }

  /**
   * Writes the mean scores of the simulator's position.
   *
   * @param spare has room for a state, from {@code at}
   */
  public void evaluate(
      Simulator simulator, SearchSettings settings, int seats, int[] scores, int[] spare, int at) {
    int rollouts = settings.get(SearchSettings.ROLLOUTS_PER_LEAF);
    int horizon = settings.get(SearchSettings.HORIZON);
    if (rollouts > 1) {
      simulator.slot.store(spare, at);
    }
    for (int seat = 0; seat < sums.length; seat++) {
      sums[seat] = 0;
    }
    for (int rollout = 0; rollout < rollouts; rollout++) {
      if (rollout > 0) {
        simulator.slot.load(spare, at);
      }
      simulator.playOut(horizon);
      for (int seat = 0; seat < sums.length; seat++) {
        sums[seat] += seat < seats ? simulator.score(seat) : 0;
      }
    }
    for (int seat = 0; seat < sums.length; seat++) {
      scores[seat] = (int) (rollouts == 1 ? sums[seat] : sums[seat] / rollouts);
    }
  }
}
