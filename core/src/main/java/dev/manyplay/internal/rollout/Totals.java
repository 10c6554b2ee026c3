package dev.manyplay.internal.rollout;

import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.playout.RandomStream;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A tally of 128-bit totals for each position. Its writers take turns, and then it is only read.
 */
public final class Totals {
  private static final long GOLDEN = 0x9E37_79B9_7F4A_7C15L;

  private final int positions;
  private final int players;
  private final int width;

  /** The lower halves of the totals; empty where there are {@link #outcomes}. */
  private final long[] sums;

  /** Present where every position has one rollout, and is written whole. */
  private final @Nullable PagedRows outcomes;

  /** Absent where each position's key is its index. */
  private final long @Nullable [] keys;

  /** Absent until a total carries, which takes some 10^12 rollouts of one position. */
  private long @Nullable [] high;

  Totals(int positions, int players, long @Nullable [] keys) {
    this(positions, players, keys, null);
  }

  private Totals(int positions, int players, long @Nullable [] keys, @Nullable PagedRows outcomes) {
    this.keys = keys;
    this.positions = positions;
    this.players = players;
    width = RolloutKernels.tallyLength(players);
    sums = new long[outcomes == null ? positions * width : 0];
    this.outcomes = outcomes;
  }

  static Totals ofOutcomes(int positions, int players, long @Nullable [] keys, EngineCore core) {
    PagedRows rows =
        PagedRows.allocate(positions, Outcomes.length(players), core, (page, from, to) -> {});
    return new Totals(positions, players, keys, rows);
  }

  public int positions() {
    return positions;
  }

  public int players() {
    return players;
  }

  /** Overwrites the totals of consecutive positions with one tally each. */
  void set(int position, int count, long[] tallies) {
    System.arraycopy(tallies, 0, sums, position * width, count * width);
  }

  /** Overwrites the totals of consecutive positions with one outcome each. */
  void set(int position, int count, int[] found) {
    Objects.requireNonNull(outcomes)
        .forEachRun(
            position,
            count,
            (page, at, done, length) -> System.arraycopy(found, done, page, at, length));
  }

  void clear(int position) {
    Arrays.fill(sums, position * width, (position + 1) * width, 0);
  }

  /** Adds the tally at the start of an array. */
  void add(int position, long[] tally) {
    for (int column = RolloutKernels.PLIES; column < width; column++) {
      add(position * width + column, tally[column], 0);
    }
  }

  /** Adds the first position of other totals. */
  void add(int position, Totals other) {
    for (int column = RolloutKernels.PLIES; column < width; column++) {
      add(position * width + column, other.low(column), other.high(column));
    }
  }

  /** Adds other totals to those of consecutive positions. */
  void addAll(int first, Totals other) {
    for (int position = 0; position < other.positions; position++) {
      for (int column = RolloutKernels.PLIES; column < width; column++) {
        int at = position * width + column;
        add(first * width + at, other.low(at), other.high(at));
      }
    }
  }

  private void add(int at, long addedLow, long addedHigh) {
    sums[at] += addedLow;
    long carry = addedHigh + (Long.compareUnsigned(sums[at], addedLow) < 0 ? 1 : 0);
    if (carry != 0) {
      if (high == null) {
        high = new long[sums.length];
      }
      high[at] += carry;
    }
  }

  public long count(int position, int column) {
    int at = index(position, column);
    return fitsLong(at) ? low(at) : exact(position, column).longValueExact();
  }

  public double rounded(int position, int column) {
    int at = index(position, column);
    return fitsLong(at) ? (double) low(at) : exact(position, column).doubleValue();
  }

  public BigInteger exact(int position, int column) {
    int at = index(position, column);
    return BigInteger.valueOf(high(at) + (low(at) >>> 63))
        .shiftLeft(Long.SIZE)
        .add(BigInteger.valueOf(low(at)));
  }

  /** Released checksums depend on every step of this; docs/api.md defines it. */
  public long checksum() {
    long sum = 0;
    for (int position = 0; position < positions; position++) {
      int start = position * width;
      long hash = RandomStream.mix(GOLDEN + (keys == null ? position : keys[position]));
      for (int at = start + RolloutKernels.PLIES; at < start + width; at++) {
        hash = RandomStream.mix(hash + GOLDEN + low(at));
        hash = RandomStream.mix(hash + GOLDEN + high(at));
      }
      sum += hash;
    }
    return sum;
  }

  private int index(int position, int column) {
    return Objects.checkIndex(position, positions) * width + column;
  }

  private boolean fitsLong(int at) {
    return low(at) >= 0 && high(at) == 0;
  }

  private long low(int at) {
    if (outcomes == null) {
      return sums[at];
    }
    int position = at / width;
    return Outcomes.column(
        outcomes.page(position), outcomes.rowInPage(position), players, at % width);
  }

  private long high(int at) {
    return high == null ? 0 : high[at];
  }
}
