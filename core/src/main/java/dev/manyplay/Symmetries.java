package dev.manyplay;

import dev.manyplay.internal.playout.SymmetryList;
import java.util.function.IntUnaryOperator;

/** Collects a game's symmetries. Valid only during the call that receives it. */
public final class Symmetries {
  private final SymmetryList list;

  /** Not for users: only the library can make its argument. */
  public Symmetries(SymmetryList list) {
    this.list = list;
  }

  /**
   * Adds a symmetry other than the identity, of at most 63. Any line of play from the start, with
   * every move replaced by its image, must be legal and score the same. That includes chance's
   * moves.
   *
   * @param moves gives the image of a move's number, whatever the position
   */
  public void add(IntUnaryOperator moves) {
    list.add(moves);
  }
}
