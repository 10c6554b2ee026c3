package dev.manyplay.cli.commands;

import dev.manyplay.Game;

/** Words a position for people. */
final class PositionText {
  private PositionText() {}

  /** Returns the game's own picture, if it draws one, and who is to move. */
  static String describe(Game position) {
    String turn =
        position.isOver()
            ? "The game is over."
            : position.player() == Game.CHANCE
                ? "Chance moves next."
                : "Player " + position.player() + " to move.";
    String picture = picture(position);
    return picture.isEmpty() ? turn : "%s%n%n%s".formatted(picture, turn);
  }

  /** Returns {@code toString()}, or nothing where the game does not override it. */
  static String picture(Game position) {
    String text = String.valueOf(position.toString()).stripTrailing();
    return text.startsWith(position.getClass().getName() + "@") ? "" : text;
  }
}
