package dev.manyplay.search;

import java.util.Arrays;

/** Solves Connect Four to a win, a draw or a loss, by alpha-beta search on bitboards of its own. */
final class ConnectFourSolver {
  private static final long BOTTOM = 0x0408_1020_4081L;
  private static final long BOARD = BOTTOM * 63;
  private static final int[] MIDDLE_FIRST = {3, 2, 4, 1, 5, 0, 6};
  private static final int TABLE_BITS = 21;

  /** A position's key, and two bits each for one more than its lower and upper bounds. */
  private final long[] table = new long[1 << TABLE_BITS];

  /** Returns 1, 0 or -1 for the player to move after these columns, numbered from 1. */
  int value(String columns) {
    long mine = 0;
    long all = 0;
    for (int i = 0; i < columns.length(); i++) {
      long stone = (all + BOTTOM) & column(columns.charAt(i) - '1');
      if ((threats(mine, all) & stone) != 0) {
        return -1;
      }
      mine ^= all;
      all |= stone;
    }
    if ((threats(mine, all) & (all + BOTTOM)) != 0) {
      return 1;
    }
    return search(mine, all, -1, 1);
  }

  /** The player to move has no win at once. */
  private int search(long mine, long all, int alpha, int beta) {
    if (all == BOARD) {
      return 0;
    }
    long theirs = threats(mine ^ all, all);
    long open = (all + BOTTOM) & BOARD;
    long forced = open & theirs;
    long safe = (forced == 0 ? open : forced) & ~(theirs >>> 1);
    if (safe == 0 || Long.bitCount(forced) > 1) {
      return -1;
    }
    long key = mine + all + BOTTOM;
    int slot = (int) ((key * 0x9E37_79B9_7F4A_7C15L) >>> (64 - TABLE_BITS));
    boolean known = table[slot] >>> 4 == key;
    int lower = known ? (int) (table[slot] >>> 2 & 3) - 1 : -1;
    int upper = known ? (int) (table[slot] & 3) - 1 : 1;
    if (lower >= beta || lower == upper) {
      return lower;
    }
    if (upper <= alpha) {
      return upper;
    }
    int best = -1;
    for (int ranked : byThreats(mine, all, safe)) {
      long stone = safe & column(MIDDLE_FIRST[ranked & 7]);
      best = Math.max(best, -search(mine ^ all, all | stone, -beta, -Math.max(alpha, best)));
      if (best >= beta) {
        break;
      }
    }
    lower = best > alpha ? best : lower;
    upper = best < beta ? best : upper;
    table[slot] = key << 4 | (lower + 1L) << 2 | (upper + 1L);
    return best;
  }

  private static int[] byThreats(long mine, long all, long safe) {
    int[] ranked = new int[Long.bitCount(safe)];
    int count = 0;
    for (int i = 0; i < 7; i++) {
      long stone = safe & column(MIDDLE_FIRST[i]);
      if (stone != 0) {
        ranked[count++] = (64 - Long.bitCount(threats(mine | stone, all | stone))) << 3 | i;
      }
    }
    Arrays.sort(ranked);
    return ranked;
  }

  private static long column(int index) {
    return 63L << (7 * index);
  }

  /** Returns the empty cells that would complete a four. */
  private static long threats(long stones, long all) {
    long cells = stones << 1 & stones << 2 & stones << 3;
    for (int step = 6; step <= 8; step++) {
      long before = stones << step & stones << (2 * step);
      long after = stones >>> step & stones >>> (2 * step);
      cells |= before & (stones << (3 * step) | stones >>> step);
      cells |= after & (stones >>> (3 * step) | stones << step);
    }
    return cells & BOARD & ~all;
  }
}
