package dev.manyplay.games;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** The notation and the picture of {@link Clans}. */
final class ClansText {
  static final List<String> ACTIONS =
      List.of(
          "wait", "recruit", "attack", "settle", "research", "build", "fortify", "trade", "peace");

  private static final List<String> RELATIONS =
      List.of("war", "neutral", "warm", "close", "allied");

  private ClansText() {}

  static String moveName(int move) {
    if (move >= Clans.WON) {
      return move == Clans.WON ? "won" : "lost";
    }
    String action = ACTIONS.get(move / 64);
    return switch (move / 64) {
      case Clans.WAIT, Clans.RECRUIT, Clans.RESEARCH -> action;
      case Clans.TRADE, Clans.PEACE -> action + "-" + clan(move % 64);
      default -> action + "-" + square(move % 64);
    };
  }

  private static String clan(int seat) {
    return Character.toString('A' + seat);
  }

  private static String square(int square) {
    return Character.toString('a' + square % 8) + (square / 8 + 1);
  }

  /** Draws a square as its terrain, owner, city level and a bar for each wall. */
  static String picture(Clans game) {
    StringJoiner picture = new StringJoiner("\n");
    int rounds = game.rules.rounds;
    String battle =
        game.battle < 0 ? "" : ", " + clan(game.mover) + " attacks " + square(game.battle);
    picture.add("round " + Math.min(game.round + 1, rounds) + " of " + rounds + battle);
    for (int row = -1; row < game.rules.height; row++) {
      StringBuilder line = new StringBuilder(row < 0 ? " " : Integer.toString(row + 1));
      for (int column = 0; column < game.rules.width; column++) {
        String cell = row < 0 ? Character.toString('a' + column) : cell(game, 8 * row + column);
        line.append(' ').append(cell).append(" ".repeat(6 - cell.length()));
      }
      picture.add(line.toString().stripTrailing());
    }
    picture.add(
        row("clan", "gold", "people", "army", "tech", "land", "cities", "standing")
            + "  relations");
    for (int seat = 0; seat < 4; seat++) {
      Clan clan = game.clans[seat];
      picture.add(
          row(
                  clan(seat),
                  clan.gold,
                  clan.population,
                  clan.army,
                  clan.technology,
                  Long.bitCount(clan.land),
                  clan.cityLevels,
                  clan.standing(game.rules))
              + "  "
              + (clan.land == 0 ? "out" : relations(game, seat)));
    }
    return picture.toString();
  }

  private static String row(Object... cells) {
    return String.format(Locale.ROOT, "%4s %5s %6s %4s %4s %4s %6s %8s", cells);
  }

  private static String cell(Clans game, int square) {
    int owner = game.owner(square);
    return game.rules.terrain[square]
        + (owner < 0 ? "" : clan(owner))
        + (game.cities[square] == 0 ? "" : Integer.toString(game.cities[square]))
        + "|".repeat(game.walls[square]);
  }

  private static String relations(Clans game, int seat) {
    StringJoiner relations = new StringJoiner(", ");
    for (int other = 0; other < 4; other++) {
      int pair = Clans.pair(seat, other);
      if (other != seat && game.clans[other].land != 0) {
        String truce = game.round < game.truceEnds[pair] ? " (truce)" : "";
        relations.add(clan(other) + " " + RELATIONS.get(game.relations[pair] + 1) + truce);
      }
    }
    return relations.toString();
  }
}
