package dev.manyplay;

import dev.manyplay.internal.notation.MoveReader;
import java.util.Arrays;
import java.util.List;

/**
 * Reads moves by the names that {@link Game#moveName} gives them.
 *
 * <p>Names may be in any case, and run together or separated by spaces, commas or semicolons. A
 * forced pass, which is a sole legal move named {@code pass}, may be left out. Where the game has
 * names with numbers of two digits, a number is never split into several moves.
 *
 * <p>Any thread may call these while no other changes the position.
 */
public final class Notation {
  private Notation() {}

  /**
   * Returns the position after {@code moves}, leaving {@code start} as it was. Moves that shuffle
   * or roll inside draw from a fixed stream, so the same text always gives the same position. A
   * first word such as {@code seed=7} chooses another stream.
   *
   * @throws IllegalArgumentException naming the first move that is not legal, and those that are
   */
  public static <G extends Game> G play(G start, String moves) {
    G position = States.copy(start);
    new MoveReader(position, moves).playAll();
    return position;
  }

  /**
   * Returns the legal move that has this name.
   *
   * @throws IllegalArgumentException listing the legal moves, if there is none
   */
  public static int parse(Game position, String name) {
    return new MoveReader(position, name).single();
  }

  /** Returns the names of the legal moves, in the order of {@link States#legalMoves}. */
  public static List<String> legalMoves(Game position) {
    return Arrays.stream(States.legalMoves(position)).mapToObj(position::moveName).toList();
  }
}
