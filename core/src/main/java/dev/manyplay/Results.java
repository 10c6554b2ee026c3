package dev.manyplay;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.rollout.RolloutKernels;
import dev.manyplay.internal.rollout.Totals;
import java.math.BigInteger;
import java.util.Objects;

/**
 * The totals of a batch, by each position's index in it. All but the {@link #report} are the same
 * on every device. Immutable.
 */
public final class Results {
  private final Totals totals;
  private final long rolloutsEach;
  private final Report report;

  Results(Totals totals, long rolloutsEach, Report report) {
    this.totals = totals;
    this.rolloutsEach = rolloutsEach;
    this.report = report;
  }

  public int positions() {
    return totals.positions();
  }

  /** Returns the game's {@link Rules#players}; 0 for an empty batch. Unused seats total 0. */
  public int players() {
    return totals.players();
  }

  public long rolloutsEach() {
    return rolloutsEach;
  }

  /** Returns the finished games, draws aside, in which nobody scored more than the player. */
  public long wins(int position, int player) {
    return totals.count(position, RolloutKernels.WINS + Objects.checkIndex(player, players()));
  }

  /** Returns the finished games in which all scores were equal. */
  public long draws(int position) {
    return totals.count(position, RolloutKernels.DRAWS);
  }

  /** Returns the playouts that stopped at the horizon, or at an unbounded game's limit. */
  public long unfinished(int position) {
    return totals.count(position, RolloutKernels.UNFINISHED);
  }

  /** Returns the moves of all the position's playouts, chance moves included. */
  public long plies(int position) {
    return totals.count(position, RolloutKernels.PLIES);
  }

  /** Returns the player's mean score, from 0 to 1; NaN without rollouts. */
  public double meanScore(int position, int player) {
    return totals.rounded(position, scoreColumn(player)) / Simulator.SCORE_ONE / rolloutsEach;
  }

  /** Returns the exact sum of the player's scores, in units of 2<sup>-24</sup>. */
  public BigInteger scoreSum(int position, int player) {
    return totals.exact(position, scoreColumn(player));
  }

  /**
   * Returns a hash of every key and total, which stays the same from release to release. It is a
   * sum over the positions, so the checksums of a batch's parts, with their keys, add up to its
   * own.
   */
  public long checksum() {
    return totals.checksum();
  }

  public Report report() {
    return report;
  }

  private int scoreColumn(int player) {
    return RolloutKernels.WINS + players() + Objects.checkIndex(player, players());
  }
}
