package dev.manyplay.testing;

import dev.manyplay.Game;
import dev.manyplay.States;
import java.util.Random;

/** Makes varied positions. */
public final class RandomMoves {
  private RandomMoves() {}

  /** Returns a copy of the start after so many evenly drawn moves, or fewer if the game ends. */
  public static Game after(Game start, int plies, Random random) {
    Game position = States.copy(start);
    for (int ply = 0; ply < plies && !position.isOver(); ply++) {
      int[] legal = States.legalMoves(position);
      position.play(legal[random.nextInt(legal.length)]);
    }
    return position;
  }
}
