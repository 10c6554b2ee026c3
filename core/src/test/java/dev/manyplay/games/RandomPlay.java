package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.internal.game.Simulator;

/** Seeded playouts on the host, a move at a time. */
final class RandomPlay {
  private RandomPlay() {}

  /** Returns a simulator that plays on {@code game} itself. */
  static Simulator on(Game game, long seed) {
    Simulator simulator = new Simulator(game);
    simulator.random.family(seed, 0);
    simulator.random.start(0);
    return simulator;
  }

  /** Asserts that the game's own policy picks the very moves that the default would. */
  static void assertPicksLikeTheDefault(Game start, int games) {
    for (int seed = 0; seed < games; seed++) {
      Game game = States.copy(start);
      Simulator own = on(game, seed);
      Simulator standard = on(game, seed);
      while (!game.isOver()) {
        standard.listMoves();
        int move = standard.list.move(standard.list.pickIndex(standard.random));
        assertThat(game.pickMove(own.playout)).isEqualTo(move);
        game.play(move);
      }
    }
  }
}
