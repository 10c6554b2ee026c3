package dev.manyplay.games;

/** What one player of {@link Clans} has. */
final class Clan {
  private static final int MAX_ARMY = 9_999;

  /** A bit for each square; none once the clan is out. */
  long land;

  int gold;
  int population;
  int army;
  int technology;

  // Sums over the land, kept up as squares change hands.
  int food;
  int income;
  int cityLevels;

  /** Collects a turn's gold, pays the army, and grows or starves towards what the land feeds. */
  void beginTurn(ClansRules rules) {
    gold += income * (100 + rules.technologyBonus * technology) / 100 - army / 4;
    if (gold < 0) {
      army -= army / 4;
      gold = 0;
    }
    population = Math.max(Math.min(population + 1 + cityLevels / 4, food), population - 1);
  }

  /** Raises a levy, and spends half the treasury on hired soldiers. */
  void recruit(ClansRules rules) {
    int hired = gold / (2 * rules.soldierCost);
    gold -= hired * rules.soldierCost;
    army = Math.min(army + rules.recruits + hired, MAX_ARMY);
  }

  int researchCost(ClansRules rules) {
    return rules.researchCost * (technology + 1);
  }

  /** Returns the fighting strength of some troops, with this clan's technology. */
  int strength(int troops, ClansRules rules) {
    return troops * (100 + rules.technologyBonus * technology);
  }

  int standing(ClansRules rules) {
    if (land == 0) {
      return 0;
    }
    return rules.landPoints * Long.bitCount(land)
        + rules.cityPoints * cityLevels
        + rules.technologyPoints * technology
        + population;
  }
}
