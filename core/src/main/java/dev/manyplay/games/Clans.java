package dev.manyplay.games;

import dev.manyplay.ExactMath;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A small strategy game for four clans, A to D, on a map of squares. In each turn a clan collects
 * its income and does one thing: wait, research, recruit, settle-c3, build-c3, fortify-c3,
 * attack-c3, trade-B or peace-B. Chance answers an attack with won or lost. The highest standing
 * after the last round wins.
 *
 * <p>A playout chooses among the actions that are open by a softmax over the mover's {@link
 * #PRIORS}, and then evenly among that action's targets.
 */
@Rules(players = 4, maxMoves = 134, maxPlies = 8 * ClansRules.MAX_ROUNDS)
public final class Clans implements Game {
  /**
   * The names of a player's priors, in order. Each is a logit: 0 is neutral, 1 makes its actions e
   * times as likely, and all beyond 20 either way is the same.
   */
  public static final List<String> PRIORS =
      List.of("aggression", "expansion", "research", "industry", "caution", "diplomacy");

  // A move is 64 * action + target. The target is a square, 8 * row + column, or a clan.
  static final int WAIT = 0;
  static final int RECRUIT = 1;
  static final int ATTACK = 2;
  static final int SETTLE = 3;
  static final int RESEARCH = 4;
  static final int BUILD = 5;
  static final int FORTIFY = 6;
  static final int TRADE = 7;
  static final int PEACE = 8;
  static final int ACTIONS = 9;
  static final int WON = 64 * ACTIONS;
  static final int LOST = WON + 1;

  private static final int MAX_LEVEL = 3;
  private static final int AT_WAR = -1;
  private static final int ALLIED = 3;
  private static final int NO_BATTLE = -1;

  @Shared final ClansRules rules;

  final Clan[] clans = {new Clan(), new Clan(), new Clan(), new Clan()};
  final byte[] cities = new byte[64];
  final byte[] walls = new byte[64];

  /** By {@link #pair}: from {@link #AT_WAR} to {@link #ALLIED}. */
  final byte[] relations = new byte[6];

  /** By {@link #pair}: the first round after a truce. */
  final short[] truceEnds = new short[6];

  int round;
  int mover;
  int battle = NO_BATTLE;

  // The squares at the highest level.
  private long fullCities;
  private long fullWalls;

  /** Creates the starting position on the standard map. */
  public Clans() {
    this(ClansRulesReader.standard());
  }

  /**
   * Creates the starting position from a rules file, which changes the map or any of the numbers.
   *
   * @throws IllegalArgumentException if a line of the file is wrong, naming it
   */
  public Clans(Path rules) throws IOException {
    this(ClansRulesReader.read(rules));
  }

  private Clans(ClansRules rules) {
    this.rules = rules;
    for (int seat = 0; seat < 4; seat++) {
      Clan clan = clans[seat];
      cities[rules.homes[seat]] = 1;
      transfer(clan, rules.homes[seat], 1);
      clan.gold = rules.startGold;
      clan.population = rules.startPopulation;
    }
    clans[0].beginTurn(rules);
  }

  /** Numbers the six pairs of clans. */
  static int pair(int one, int other) {
    return one + other - (Math.min(one, other) == 0 ? 1 : 0);
  }

  @Override
  public int player() {
    return battle == NO_BATTLE ? mover : CHANCE;
  }

  @Override
  public void moves(Moves out) {
    if (battle != NO_BATTLE) {
      out.add(WON, (float) attackStrength());
      out.add(LOST, (float) defenceStrength());
      return;
    }
    for (int action = 0; action < ACTIONS; action++) {
      long targets = targets(action);
      float weight =
          weight(action, out.prior(mover, trait(action))) / Math.max(Long.bitCount(targets), 1);
      for (long rest = targets; rest != 0; rest &= rest - 1) {
        out.add(64 * action + Long.numberOfTrailingZeros(rest), weight);
      }
    }
  }

  /** Draws with the weights of {@link #moves}, without listing the moves. */
  @Override
  public int pickMove(Playout playout) {
    if (battle != NO_BATTLE) {
      int attack = attackStrength();
      return playout.nextInt(attack + defenceStrength()) < attack ? WON : LOST;
    }
    int chosen = WAIT;
    long chosenTargets = 1;
    float total = 1;
    for (int action = WAIT + 1; action < ACTIONS; action++) {
      long targets = targets(action);
      if (targets != 0) {
        float weight = weight(action, playout.prior(mover, trait(action)));
        total += weight;
        if (playout.nextFloat() * total < weight) {
          chosen = action;
          chosenTargets = targets;
        }
      }
    }
    return 64 * chosen + Bits.pick(chosenTargets, playout);
  }

  /** Returns the index of the prior that steers an action. */
  private static int trait(int action) {
    return action <= ATTACK ? 0 : action >= TRADE ? 5 : action - ATTACK;
  }

  private float weight(int action, float prior) {
    float logit = prior > 20 ? 20 : prior < -20 ? -20 : prior;
    return action == WAIT ? 1 : ExactMath.exp(rules.bias[action] + logit);
  }

  /** Returns a bit for each legal target of an action; bit 0 for one that needs no target. */
  private long targets(int action) {
    Clan clan = clans[mover];
    int cost = action == RESEARCH ? clan.researchCost(rules) : rules.cost[action];
    if (clan.gold < cost || clan.population < rules.people[action]) {
      return 0;
    }
    return switch (action) {
      case ATTACK -> clan.army == 0 ? 0 : border(clan.land) & landOpenToAttack();
      case SETTLE -> border(clan.land) & rules.land & ~settledLand();
      case RESEARCH -> clan.technology < rules.maxTechnology ? 1 : 0;
      case BUILD -> clan.land & ~fullCities;
      case FORTIFY -> clan.land & ~fullWalls;
      case TRADE, PEACE -> rivals(action == PEACE);
      default -> 1;
    };
  }

  private static long border(long land) {
    long east = (land & 0x7F7F_7F7F_7F7F_7F7FL) << 1;
    long west = (land & 0xFEFE_FEFE_FEFE_FEFEL) >>> 1;
    return east | west | land << 8 | land >>> 8;
  }

  private long settledLand() {
    return clans[0].land | clans[1].land | clans[2].land | clans[3].land;
  }

  private long landOpenToAttack() {
    long land = 0;
    for (int seat = 0; seat < 4; seat++) {
      int pair = pair(mover, seat);
      if (seat != mover && relations[pair] != ALLIED && round >= truceEnds[pair]) {
        land |= clans[seat].land;
      }
    }
    return land;
  }

  private int rivals(boolean atWar) {
    int rivals = 0;
    for (int seat = 0; seat < 4; seat++) {
      if (seat != mover
          && clans[seat].land != 0
          && (relations[pair(mover, seat)] == AT_WAR) == atWar) {
        rivals |= 1 << seat;
      }
    }
    return rivals;
  }

  /** Returns who holds a square, or -1. */
  int owner(int square) {
    int owner = -1;
    for (int seat = 0; seat < 4; seat++) {
      owner = Bits.has(clans[seat].land, square) ? seat : owner;
    }
    return owner;
  }

  private int attackStrength() {
    return clans[mover].strength(clans[mover].army, rules);
  }

  private int defenceStrength() {
    Clan defender = clans[owner(battle)];
    int works = rules.defence[battle] + cities[battle] + rules.wallDefence * walls[battle];
    return defender.strength(defender.army / 2 + works, rules);
  }

  @Override
  public void play(int move) {
    if (battle == NO_BATTLE) {
      act(move >> 6, move & 63);
    } else {
      endBattle(move == WON);
    }
    if (battle == NO_BATTLE) {
      do {
        mover = (mover + 1) & 3;
        round += mover == 0 ? 1 : 0;
      } while (clans[mover].land == 0);
      if (round < rules.rounds) {
        clans[mover].beginTurn(rules);
      }
    }
  }

  private void act(int action, int target) {
    Clan clan = clans[mover];
    clan.gold -= action == RESEARCH ? clan.researchCost(rules) : rules.cost[action];
    clan.population -= rules.people[action];
    switch (action) {
      case RECRUIT -> clan.recruit(rules);
      case ATTACK -> battle = target;
      case SETTLE -> transfer(clan, target, 1);
      case RESEARCH -> clan.technology++;
      case BUILD -> {
        fullCities |= ++cities[target] == MAX_LEVEL ? 1L << target : 0;
        addCityLevels(clan, 1);
      }
      case FORTIFY -> fullWalls |= ++walls[target] == MAX_LEVEL ? 1L << target : 0;
      case TRADE -> {
        int pair = pair(mover, target);
        relations[pair] = (byte) Math.min(relations[pair] + 1, ALLIED);
        clan.gold += rules.tradeGold + relations[pair];
        clans[target].gold += relations[pair];
      }
      case PEACE -> {
        int pair = pair(mover, target);
        relations[pair] = 0;
        truceEnds[pair] = (short) (round + rules.truceRounds);
        clans[target].gold += rules.cost[PEACE];
      }
      default -> {}
    }
  }

  private void endBattle(boolean won) {
    Clan attacker = clans[mover];
    int defender = owner(battle);
    relations[pair(mover, defender)] = AT_WAR;
    attacker.army -= won ? attacker.army / 4 : (attacker.army + 1) / 2;
    if (won) {
      clans[defender].army -= clans[defender].army / 4;
      walls[battle] = 0;
      fullWalls &= ~(1L << battle);
      transfer(clans[defender], battle, -1);
      transfer(attacker, battle, 1);
    }
    battle = NO_BATTLE;
  }

  /** Gives a clan a square and its city with a sign of 1, and takes them away with -1. */
  private void transfer(Clan clan, int square, int sign) {
    clan.land ^= 1L << square;
    clan.food += sign * rules.food[square];
    clan.income += sign * rules.income[square];
    addCityLevels(clan, sign * cities[square]);
  }

  private void addCityLevels(Clan clan, int levels) {
    clan.cityLevels += levels;
    clan.food += levels * rules.cityFood;
    clan.income += levels * rules.cityIncome;
  }

  @Override
  public boolean isOver() {
    return round >= rules.rounds || clans[mover].land == settledLand();
  }

  @Override
  public boolean canScore() {
    return battle == NO_BATTLE;
  }

  /**
   * Shares 1 among the leaders at the end. At a horizon it is a softmax over the standings, which
   * sharpens as the rounds run out.
   */
  @Override
  public float score(int player) {
    int best = 0;
    for (Clan clan : clans) {
      best = Math.max(best, clan.standing(rules));
    }
    float sharpness =
        isOver()
            ? 1000
            : 1 / (rules.uncertainty * (float) Math.sqrt((float) (rules.rounds - round)));
    float own = 0;
    float total = 0;
    for (int seat = 0; seat < 4; seat++) {
      Clan clan = clans[seat];
      float odds = clan.land == 0 ? 0 : ExactMath.exp((clan.standing(rules) - best) * sharpness);
      own = seat == player ? odds : own;
      total += odds;
    }
    return own / total;
  }

  @Override
  public String moveName(int move) {
    return ClansText.moveName(move);
  }

  @Override
  public String toString() {
    return ClansText.picture(this);
  }
}
