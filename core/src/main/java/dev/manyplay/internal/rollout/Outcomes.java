package dev.manyplay.internal.rollout;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;

/**
 * The tally of a single rollout in a quarter of the bytes. Where a batch has very many positions of
 * one rollout each, its time goes on moving their tallies.
 *
 * <p>An outcome is ints: the launch's nonce, the plies, and for each seat its score with flags
 * above it. The first seat's word also has the flags of the game.
 */
@Terminates
public final class Outcomes {
  static final int NONCE = 0;

  private static final int PLIES = 1;
  private static final int SEATS = 2;
  private static final int SCORE_MASK = 2 * Simulator.SCORE_ONE - 1;
  private static final int WIN_BIT = 25;
  private static final int DRAW_BIT = 26;
  private static final int UNFINISHED_BIT = 27;

  private Outcomes() {}

  static int length(int players) {
    return SEATS + players;
  }

  /** The kernel's workspace. */
  public static final class Seats {
    final int count;

    Seats(int count) {
      this.count = count;
    }
  }

  /** A tally that lacks its receipt, or does not fit, leaves an outcome without the nonce. */
  @Kernel
  public static void narrow(int lane, Seats seats, int[] input, long[] tallies, int[] outcomes) {
    int from = lane * RolloutKernels.tallyLength(seats.count);
    int to = lane * length(seats.count);
    int nonce = input[RolloutKernels.NONCE];
    long plies = tallies[from + RolloutKernels.PLIES];
    long draws = tallies[from + RolloutKernels.DRAWS];
    long unfinished = tallies[from + RolloutKernels.UNFINISHED];
    long excess = tallies[from + RolloutKernels.RECEIPT] ^ LaunchProof.receipt(nonce, 1);
    excess |= (plies >>> 31) | ((draws | unfinished) >>> 1);
    int flags = ((int) draws << DRAW_BIT) | ((int) unfinished << UNFINISHED_BIT);
    for (int seat = 0; seat < seats.count; seat++) {
      long wins = tallies[from + RolloutKernels.WINS + seat];
      long score = tallies[from + RolloutKernels.WINS + seats.count + seat];
      excess |= (wins >>> 1) | (score >>> WIN_BIT);
      outcomes[to + SEATS + seat] = (int) score | ((int) wins << WIN_BIT) | flags;
      flags = 0;
    }
    outcomes[to + PLIES] = (int) plies;
    outcomes[to + NONCE] = excess == 0 ? nonce : 0;
  }

  /** Returns a column, other than the receipt, of the tally that an outcome stands for. */
  static long column(int[] outcomes, int position, int players, int column) {
    int at = position * length(players);
    int seat = column - RolloutKernels.WINS;
    return switch (column) {
      case RolloutKernels.PLIES -> outcomes[at + PLIES];
      case RolloutKernels.DRAWS -> (outcomes[at + SEATS] >>> DRAW_BIT) & 1;
      case RolloutKernels.UNFINISHED -> (outcomes[at + SEATS] >>> UNFINISHED_BIT) & 1;
      default ->
          seat < players
              ? (outcomes[at + SEATS + seat] >>> WIN_BIT) & 1
              : outcomes[at + SEATS + seat - players] & SCORE_MASK;
    };
  }

  /** Returns whether it is a win, a draw or unfinished, and no two of these, with sound scores. */
  static boolean isPossible(int[] outcomes, int position, int players) {
    int at = position * length(players);
    int signs = outcomes[at + PLIES];
    int flags = 0;
    for (int seat = 0; seat < players; seat++) {
      signs |= Simulator.SCORE_ONE - (outcomes[at + SEATS + seat] & SCORE_MASK);
      flags |= outcomes[at + SEATS + seat] >>> WIN_BIT;
    }
    return signs >= 0 && (flags == 1 || flags == 2 || flags == 4);
  }
}
