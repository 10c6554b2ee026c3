package dev.manyplay.internal.network;

import dev.manyplay.Game;
import dev.manyplay.Symmetries;
import dev.manyplay.internal.playout.SymmetryList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** One of a game's symmetries, numbered from 1 in the order that it adds them. */
record Symmetry(int number, IntUnaryOperator moves) {
  static List<Symmetry> allOf(Game game) {
    SymmetryList list = new SymmetryList();
    game.symmetries(new Symmetries(list));
    List<IntUnaryOperator> maps = list.maps();
    return IntStream.range(0, maps.size()).mapToObj(i -> new Symmetry(i + 1, maps.get(i))).toList();
  }

  int image(int move) {
    try {
      return moves.applyAsInt(move);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(this + " throws " + e + " for move " + move, e);
    }
  }

  @Override
  public String toString() {
    return "symmetry " + number;
  }
}
