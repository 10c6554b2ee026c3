package dev.manyplay.internal.game;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.Symmetries;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.playout.DeclaredRules;
import java.util.ArrayList;
import java.util.List;

/**
 * What a game class declares: its checked bounds, and which optional methods it has.
 *
 * @param variableSeats whether it overrides {@code players()}
 * @param hidden whether it overrides {@code determinize}
 * @param randomMoves whether it overrides {@code play(int, Playout)}
 * @param ownPolicy whether it overrides {@code pickMove}
 * @param ownFeatures whether it overrides {@code features}
 * @param symmetric whether it overrides {@link Game#symmetries}
 */
public record GameTraits(
    int players,
    int maxMoves,
    int maxPlies,
    boolean unbounded,
    boolean variableSeats,
    boolean hidden,
    boolean randomMoves,
    boolean ownPolicy,
    boolean ownFeatures,
    boolean symmetric) {

  private static final ClassValue<GameTraits> KNOWN =
      new ClassValue<>() {
        @Override
        protected GameTraits computeValue(Class<?> type) {
          return read(type);
        }
      };

  public static GameTraits of(Game game) {
    return KNOWN.get(LoadedGame.unwrap(game).getClass());
  }

  private static GameTraits read(Class<?> type) {
    Rules rules = DeclaredRules.of(type);
    List<String> problems = new ArrayList<>();
    checkBound(type, "players", rules.players(), 64, problems);
    checkBound(type, "maxMoves", rules.maxMoves(), 1 << 16, problems);
    checkBound(type, "maxPlies", rules.maxPlies(), 1 << 20, problems);
    if (!problems.isEmpty()) {
      throw new UnsupportedGameException(problems);
    }
    return new GameTraits(
        rules.players(),
        rules.maxMoves(),
        rules.maxPlies(),
        rules.unbounded(),
        overrides(type, "players"),
        overrides(type, "determinize", int.class, Playout.class),
        overrides(type, "play", int.class, Playout.class),
        overrides(type, "pickMove", Playout.class),
        overrides(type, "features", int.class, Features.class),
        overrides(type, "symmetries", Symmetries.class));
  }

  private static void checkBound(
      Class<?> type, String name, int value, int limit, List<String> problems) {
    if (value < 1 || value > limit) {
      problems.add(type.getName() + ": @Rules has " + name + " = " + value + "; use 1 to " + limit);
    }
  }

  private static boolean overrides(Class<?> type, String name, Class<?>... parameters) {
    try {
      return type.getMethod(name, parameters).getDeclaringClass() != Game.class;
    } catch (NoSuchMethodException e) {
      throw new LinkageError(type.getName() + " lacks " + name, e);
    }
  }
}
