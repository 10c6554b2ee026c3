package dev.manyplay;

import dev.manyplay.internal.game.GameTraits;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;

/** What a game's class declares, for tools that work with any game. Any thread may use it. */
public final class GameInfo {
  private final Class<?> type;
  private final GameTraits traits;

  private GameInfo(Game position) {
    type = position.getClass();
    traits = GameTraits.of(position);
  }

  /**
   * Describes the game of a position.
   *
   * @throws UnsupportedGameException if its {@link Rules} are missing or out of range
   */
  public static GameInfo of(Game position) {
    return new GameInfo(position);
  }

  /** Returns whether the game overrides {@link Game#determinize}. */
  public boolean hasHiddenInformation() {
    return traits.hidden();
  }

  /**
   * Returns whether the game overrides {@link Game#play(int, Playout)}, so that the same moves may
   * lead to different positions. Moves of {@link Game#CHANCE} do not count.
   */
  public boolean hasImplicitChance() {
    return traits.randomMoves();
  }

  /**
   * Returns the names of a player's priors in their order, which a game gives in {@code public
   * static final List<String> PRIORS}; empty if it has no such list.
   *
   * @throws IllegalStateException if the game's module keeps the list from this library
   */
  public List<String> priorNames() {
    try {
      Field field = type.getField("PRIORS");
      // The game's class need not be public.
      field.trySetAccessible();
      return Modifier.isStatic(field.getModifiers()) && field.get(null) instanceof List<?> names
          ? names.stream().map(String::valueOf).toList()
          : List.of();
    } catch (NoSuchFieldException unnamed) {
      return List.of();
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(
          "cannot read " + type.getName() + ".PRIORS; open its package to dev.manyplay", e);
    }
  }
}
