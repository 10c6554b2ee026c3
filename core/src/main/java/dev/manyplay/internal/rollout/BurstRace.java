package dev.manyplay.internal.rollout;

/**
 * Finds the faster of two bursts on a batch's own launches. Only timing tells: early restarts keep
 * lanes busy, but put them at different stages of the game, where their loops differ more.
 *
 * <p>The rival gets a launch right after one of the holder's of about the same size.
 */
final class BurstRace {
  /** The holder stays for good once it has won this often in a row. */
  private static final int WINS_TO_SETTLE = 2;

  private static final int MOST_TRIALS = 8;
  private static final double SAME_SIZE = 1.25;

  private int holder;
  private int rival;
  private int wins;
  private int trials;

  /** Of the last launch if that was the holder's, or else 0. */
  private long heldRollouts;

  private double heldRate;

  BurstRace(int holder, int rival) {
    this.holder = holder;
    this.rival = rival;
  }

  static BurstRace settled(int burst) {
    BurstRace race = new BurstRace(burst, burst);
    race.wins = WINS_TO_SETTLE;
    return race;
  }

  /** Returns the burst for a launch of so many rollouts. */
  synchronized int next(long rollouts) {
    boolean open = wins < WINS_TO_SETTLE && trials < MOST_TRIALS;
    return open && isComparable(rollouts) ? rival : holder;
  }

  synchronized void played(int burst, long rollouts, long nanos) {
    double rate = (double) rollouts / (double) nanos;
    if (burst == holder) {
      heldRollouts = rollouts;
      heldRate = rate;
    } else if (isComparable(rollouts)) {
      trials++;
      heldRollouts = 0;
      if (rate > heldRate) {
        rival = holder;
        holder = burst;
        wins = 1;
      } else {
        wins++;
      }
    }
  }

  private boolean isComparable(long rollouts) {
    return rollouts <= SAME_SIZE * heldRollouts && heldRollouts <= SAME_SIZE * rollouts;
  }
}
