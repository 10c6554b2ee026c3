package dev.manyplay.cli.commands;

import dev.manyplay.Game;
import dev.manyplay.Playout;

/** Tells the games that hide or roll something from those whose moves say everything. */
final class Luck {
  private Luck() {}

  static boolean isAllInTheOpen(Game game) {
    return !hides(game) && !rollsInside(game);
  }

  static boolean rollsInside(Game game) {
    return overrides(game, "play");
  }

  static boolean hides(Game game) {
    return overrides(game, "determinize");
  }

  private static boolean overrides(Game game, String method) {
    try {
      return game.getClass().getMethod(method, int.class, Playout.class).getDeclaringClass()
          != Game.class;
    } catch (NoSuchMethodException e) {
      throw new LinkageError(game.getClass().getName() + " lacks " + method, e);
    }
  }
}
