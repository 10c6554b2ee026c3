package dev.manyplay.arena;

import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.RandomStream;

/** The luck of a game that is played for real, outside any search. One thread at a time. */
public final class Dealer {
  private final long seed;
  private long draws;

  /** Creates a dealer that repeats itself for the same seed and the same calls. */
  public Dealer(long seed) {
    this.seed = seed;
  }

  /**
   * Draws chance's move by its weights, without playing it.
   *
   * @throws IllegalArgumentException unless chance is to move
   */
  public int draw(Game position) {
    if (position.isOver() || position.player() != Game.CHANCE) {
      throw new IllegalArgumentException("chance is not to move");
    }
    Simulator simulator = simulatorOf(position);
    simulator.listMoves();
    return simulator.list.move(simulator.list.pickIndex(simulator.random));
  }

  /** Plays a legal move in the position, with whatever it shuffles or rolls inside. */
  public void play(Game position, int move) {
    simulatorOf(position).play(move);
  }

  private Simulator simulatorOf(Game position) {
    Simulator simulator = Simulator.onHost(position);
    // A search with the same seed must not foresee these numbers.
    simulator.random.family(RandomStream.mix(~seed), -1);
    simulator.random.start(draws++);
    return simulator;
  }
}
