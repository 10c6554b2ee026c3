package dev.manyplay.anyjava;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Take one to three stones from a pile; the last stone wins. Each subclass keeps them its way. */
@Rules(players = 2, maxMoves = 9, maxPlies = 15)
abstract class Piles implements Game {
  int ply;

  abstract int stones(int pile);

  abstract void take(int pile, int stones);

  @Override
  public int player() {
    return ply % 2;
  }

  @Override
  public void moves(Moves out) {
    for (int move = 0; move < 9; move++) {
      if (stones(move / 3) > move % 3) {
        out.add(move);
      }
    }
  }

  @Override
  public void play(int move) {
    take(move / 3, 1 + move % 3);
    ply++;
  }

  @Override
  public boolean isOver() {
    return stones(0) + stones(1) + stones(2) == 0;
  }

  @Override
  public float score(int player) {
    return player == ply % 2 ? 0 : 1;
  }

  @Override
  public void features(int player, Features out) {
    for (int pile = 0; pile < 3; pile++) {
      out.oneOf(stones(pile), 7);
    }
  }

  /** Devices run this one. */
  static class OnArray extends Piles {
    final int[] piles = {4, 5, 6};

    @Override
    int stones(int pile) {
      return piles[pile];
    }

    @Override
    void take(int pile, int stones) {
      piles[pile] -= stones;
    }
  }

  /** Its state has no layout. */
  static class OnMap extends Piles {
    final Map<Integer, Integer> piles = new HashMap<>(Map.of(0, 4, 1, 5, 2, 6));

    @Override
    int stones(int pile) {
      return piles.getOrDefault(pile, 0);
    }

    @Override
    void take(int pile, int stones) {
      piles.merge(pile, -stones, Integer::sum);
    }
  }

  /** A move may take a stone from the next pile too. */
  static final class Crumbling extends OnMap {
    @Override
    public void play(int move, Playout playout) {
      play(move);
      int next = (move / 3 + 1) % 3;
      take(next, Math.min(stones(next), playout.nextInt(2)));
    }
  }

  /** Its layout holds all of it, but its code does not compile. */
  static final class Streamed extends OnArray {
    @Override
    public boolean isOver() {
      return Arrays.stream(piles).sum() == 0;
    }
  }

  /** It has a layout, which misses what the rules change. */
  static final class InRecord extends Piles {
    record Table(Map<Integer, Integer> piles) {}

    final Table table = new Table(new HashMap<>(Map.of(0, 4, 1, 5, 2, 6)));

    @Override
    int stones(int pile) {
      return table.piles.getOrDefault(pile, 0);
    }

    @Override
    void take(int pile, int stones) {
      table.piles.merge(pile, -stones, Integer::sum);
    }
  }

  /** Only its policy, which a search's tree never calls, keeps it from devices. */
  static final class StreamedPolicy extends OnArray {
    final int[][] unused = new int[1][1];

    @Override
    public int pickMove(Playout playout) {
      return super.pickMove(playout) + Arrays.stream(unused[0]).sum();
    }
  }
}
