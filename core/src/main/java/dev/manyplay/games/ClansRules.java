package dev.manyplay.games;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The map and the balance of {@link Clans}, which all its positions share. */
final class ClansRules {
  static final int MAX_ROUNDS = 250;
  static final String TERRAIN_SYMBOLS = ".f^$";
  static final List<String> TERRAINS = List.of("plain", "forest", "hill", "mine");
  static final char WATER = '~';

  final int width;
  final int height;
  final long land;
  final int[] homes = new int[4];

  // By square.
  final char[] terrain = new char[64];
  final int[] food = new int[64];
  final int[] income = new int[64];
  final int[] defence = new int[64];

  // By action.
  final int[] cost = new int[Clans.ACTIONS];
  final int[] people = new int[Clans.ACTIONS];
  final float[] bias = new float[Clans.ACTIONS];

  final int rounds;
  final int startGold;
  final int startPopulation;
  final int recruits;
  final int soldierCost;
  final int researchCost;
  final int maxTechnology;
  final int technologyBonus;
  final int cityFood;
  final int cityIncome;
  final int wallDefence;
  final int tradeGold;
  final int truceRounds;
  final int landPoints;
  final int cityPoints;
  final int technologyPoints;
  final float uncertainty;

  /** Takes checked input: the map's rows, and every number by its key. */
  ClansRules(List<String> map, Map<String, Integer> numbers) {
    height = map.size();
    width = map.get(0).length();
    long squares = 0;
    for (int row = 0; row < height; row++) {
      for (int column = 0; column < width; column++) {
        int square = 8 * row + column;
        char symbol = map.get(row).charAt(column);
        if (symbol >= 'A' && symbol <= 'D') {
          homes[symbol - 'A'] = square;
          symbol = '.';
        }
        terrain[square] = symbol;
        if (symbol != WATER) {
          String kind = TERRAINS.get(TERRAIN_SYMBOLS.indexOf(symbol));
          squares |= 1L << square;
          food[square] = get(numbers, kind + ".food");
          income[square] = get(numbers, kind + ".income");
          defence[square] = get(numbers, kind + ".defence");
        }
      }
    }
    land = squares;
    for (int action = Clans.WAIT + 1; action < Clans.ACTIONS; action++) {
      String name = ClansText.ACTIONS.get(action);
      cost[action] = get(numbers, name + ".gold");
      people[action] = get(numbers, name + ".people");
      bias[action] = get(numbers, name + ".bias") / 10f;
    }
    rounds = get(numbers, "rounds");
    startGold = get(numbers, "start.gold");
    startPopulation = get(numbers, "start.people");
    recruits = get(numbers, "recruit.army");
    soldierCost = get(numbers, "soldier.gold");
    researchCost = cost[Clans.RESEARCH];
    maxTechnology = get(numbers, "technology.levels");
    technologyBonus = get(numbers, "technology.percent");
    cityFood = get(numbers, "city.food");
    cityIncome = get(numbers, "city.income");
    wallDefence = get(numbers, "wall.defence");
    tradeGold = get(numbers, "trade.income");
    truceRounds = get(numbers, "peace.rounds");
    landPoints = get(numbers, "land.points");
    cityPoints = get(numbers, "city.points");
    technologyPoints = get(numbers, "technology.points");
    uncertainty = get(numbers, "uncertainty") / 10f;
  }

  private static int get(Map<String, Integer> numbers, String key) {
    return Objects.requireNonNull(numbers.get(key), key);
  }
}
