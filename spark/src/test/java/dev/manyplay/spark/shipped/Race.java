package dev.manyplay.spark.shipped;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Rules;
import dev.manyplay.Shared;

/** Two players move one counter along a track, and whoever reaches its end wins. */
@Rules(players = 2, maxMoves = 3, maxPlies = 40)
public final class Race implements Game {
  /** Only the driver ever changes this. */
  @SuppressWarnings("MutablePublicArray")
  public static final int[] LONGEST_STEP = {3};

  /** An exception of the game's own. */
  public static final class Trapped extends RuntimeException {
    private static final long serialVersionUID = 1;

    Trapped(String message) {
      super(message);
    }
  }

  @Shared private final int[] slides;
  private final int trap;
  private int square;
  private int plies;

  /** The rules throw when the counter is on square {@code trap} after as many moves. */
  public Race(int[] slides, int trap) {
    this.slides = slides;
    this.trap = trap;
  }

  @Override
  public int player() {
    return plies % 2;
  }

  @Override
  public void moves(Moves out) {
    for (int step = 1; step <= LONGEST_STEP[0]; step++) {
      out.add(step);
    }
  }

  @Override
  public void play(int move) {
    square += move + slides[square];
    if (++plies == trap && square == trap) {
      throw new Trapped("trapped on square " + square);
    }
  }

  @Override
  public boolean isOver() {
    return square >= slides.length;
  }

  @Override
  public float score(int player) {
    return !isOver() ? 0.5f : player == player() ? 0 : 1;
  }
}
