package dev.manyplay;

import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.playout.PriorTable;
import dev.manyplay.internal.playout.RandomStream;
import java.util.List;

/** One rollout's random numbers and priors. Valid only during the call that receives it. */
public final class Playout {
  private final RandomStream random;
  private final PriorTable priors;
  private final MoveList list;
  private final Moves moves;

  /** Not for users: only the library can make its arguments. */
  public Playout(RandomStream random, PriorTable priors, MoveList list, Moves moves) {
    this.random = random;
    this.priors = priors;
    this.list = list;
    this.moves = moves;
  }

  /** Returns a uniform number from 0 to {@code bound - 1}; the bound must be positive. */
  public int nextInt(int bound) {
    return random.nextInt(bound);
  }

  /** Returns 64 random bits. */
  public long nextLong() {
    return random.nextLong();
  }

  /** Returns a uniform multiple of 2<sup>-24</sup>, at least 0 and below 1. */
  public float nextFloat() {
    return random.nextFloat();
  }

  /** Puts a list in a uniformly random order. */
  public <T> void shuffle(List<T> list) {
    for (int last = list.size() - 1; last > 0; last--) {
      T moved = list.get(last);
      list.set(last, list.set(random.nextInt(last + 1), moved));
    }
  }

  /** Puts an array in a uniformly random order, with the same draws as for a list. */
  public void shuffle(int[] values) {
    for (int last = values.length - 1; last > 0; last--) {
      int other = random.nextInt(last + 1);
      int moved = values[other];
      values[other] = values[last];
      values[last] = moved;
    }
  }

  /** Returns one of a player's personality priors, or 0 where the batch carries none. */
  public float prior(int player, int index) {
    return priors.get(player, index);
  }

  int pickByWeight(Game game) {
    list.clear();
    game.moves(moves);
    return list.move(list.pickIndex(random));
  }
}
