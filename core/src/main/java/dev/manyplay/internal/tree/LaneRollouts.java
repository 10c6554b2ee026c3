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
   * @param numbered whether each rollout has its own stream of the simulator's family, as in a
   *     batch of rollouts; if not, they go on with the current one
   */
  public void evaluate(
      Simulator simulator,
      SearchSettings settings,
      int seats,
      int[] scores,
      int[] spare,
      int at,
      boolean numbered) {
    int rollouts = settings.rolloutsPerLeaf();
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
      if (numbered) {
        simulator.random.start(rollout);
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
