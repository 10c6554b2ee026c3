package dev.manyplay.internal.playout;

import dev.manyplay.Rules;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.kernel.Folded;
import java.util.List;

/** Reads the {@link Rules} of a game's class. */
public final class DeclaredRules {
  private DeclaredRules() {}

  public static Rules of(Class<?> type) {
    Rules rules = type.getAnnotation(Rules.class);
    if (rules == null) {
      throw new UnsupportedGameException(
          List.of(
              type.getName()
                  + " has no bounds; annotate it with"
                  + " @Rules(players = ..., maxMoves = ..., maxPlies = ...)"));
    }
    return rules;
  }

  @Folded
  public static int players(Object game) {
    return of(game.getClass()).players();
  }
}
