package dev.manyplay.benchmarks;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;

/** The bundled deck-builder on bytes and counts: the same moves in the same order. */
@Rules(players = 2, maxMoves = 9, maxPlies = 144)
public final class ArrayBazaar implements Game {
  private static final int HAND = 5;
  private static final int TURNS = 24;
  private static final int PILE = 4;
  private static final int MOST = 22;
  private static final int FARM = 3;
  private static final int PALACE = 5;
  private static final int MILL = 6;
  private static final int GARDEN = 7;
  private static final int PASS = 8;
  private static final int[] COST = {0, 3, 6, 2, 5, 8, 4, 4};
  private static final int[] COINS = {1, 2, 3, 0, 0, 0, 1, 0};
  private static final int[] POINTS = {0, 0, 0, 1, 3, 6, 0, 0};

  private final byte[][] decks = new byte[2][MOST];
  private final byte[][] discards = new byte[2][MOST];
  private final int[] deckSizes = {10, 10};
  private final int[] discardSizes = new int[2];
  private final byte[] sold = new byte[PASS];
  private final byte[] hand = new byte[HAND];
  private int handSize;
  private int turn;

  public ArrayBazaar() {
    for (byte[] deck : decks) {
      deck[7] = FARM;
      deck[8] = FARM;
      deck[9] = FARM;
    }
  }

  private static int count(byte[] cards, int size, int card) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      count += cards[i] == card ? 1 : 0;
    }
    return count;
  }

  @Override
  public int player() {
    return handSize < HAND ? CHANCE : turn % 2;
  }

  @Override
  public void moves(Moves out) {
    if (player() == CHANCE) {
      for (int card = 0; card < PASS; card++) {
        int copies = count(decks[turn % 2], deckSizes[turn % 2], card);
        if (copies > 0) {
          out.add(card, copies);
        }
      }
      return;
    }
    int coins = 0;
    for (byte card : hand) {
      coins += COINS[card] + (card == MILL ? count(hand, HAND, FARM) : 0);
    }
    for (int card = 0; card < PASS; card++) {
      if (COST[card] <= coins && sold[card] < PILE) {
        out.add(card);
      }
    }
    out.add(PASS);
  }

  @Override
  public int pickMove(Playout playout) {
    return player() == CHANCE
        ? decks[turn % 2][playout.nextInt(deckSizes[turn % 2])]
        : Game.super.pickMove(playout);
  }

  @Override
  public void play(int move) {
    int seat = turn % 2;
    byte[] deck = decks[seat];
    if (player() == CHANCE) {
      int at = 0;
      while (deck[at] != move) {
        at++;
      }
      for (deckSizes[seat]--; at < deckSizes[seat]; at++) {
        deck[at] = deck[at + 1];
      }
      hand[handSize++] = (byte) move;
    } else {
      if (move != PASS) {
        discards[seat][discardSizes[seat]++] = (byte) move;
        sold[move]++;
      }
      for (byte card : hand) {
        discards[seat][discardSizes[seat]++] = card;
      }
      handSize = 0;
      turn++;
    }
    if (deckSizes[seat] == 0) {
      for (int i = 0; i < discardSizes[seat]; i++) {
        deck[i] = discards[seat][i];
      }
      deckSizes[seat] = discardSizes[seat];
      discardSizes[seat] = 0;
    }
  }

  @Override
  public boolean isOver() {
    return turn == TURNS || sold[PALACE] == PILE;
  }

  @Override
  public float score(int player) {
    return 0.5f + 0.5f * Integer.signum(points(player) - points(1 - player));
  }

  private int points(int seat) {
    int held = seat == turn % 2 ? handSize : 0;
    int cards = deckSizes[seat] + discardSizes[seat] + held;
    return points(decks[seat], deckSizes[seat], cards)
        + points(discards[seat], discardSizes[seat], cards)
        + points(hand, held, cards);
  }

  private static int points(byte[] pile, int size, int cards) {
    int points = 0;
    for (int i = 0; i < size; i++) {
      points += pile[i] == GARDEN ? cards / 7 : POINTS[pile[i]];
    }
    return points;
  }
}
