package dev.manyplay.games;

import dev.manyplay.AtMost;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * A small deck-builder for two. In a turn, chance deals five cards from the player's deck, and
 * their coins may buy one card. All of them go to the discards, which become the deck when that
 * runs out. Whoever owns more points wins, after 12 turns each or when the palaces are sold out.
 */
// Upper bounds: the seats, the legal moves of one position, and the moves of one game.
@Rules(players = 2, maxMoves = 9, maxPlies = 144)
public final class Bazaar implements Game {
  private static final int HAND = 5;
  private static final int TURNS = 24;
  private static final int PILE = 4;

  /** Ten to start with, and one bought in each turn. */
  private static final int MOST_CARDS = 10 + TURNS / 2;

  /** A move is the ordinal of the card that is drawn or bought, or this. */
  private static final int PASS = Card.values().length;

  private enum Card {
    COPPER(0, hand -> 1, cards -> 0),
    SILVER(3, hand -> 2, cards -> 0),
    GOLD(6, hand -> 3, cards -> 0),
    FARM(2, hand -> 0, cards -> 1),
    MANOR(5, hand -> 0, cards -> 3),
    PALACE(8, hand -> 0, cards -> 6),
    MILL(4, hand -> 1 + Collections.frequency(hand, FARM), cards -> 0),
    GARDEN(4, hand -> 0, cards -> cards / 7);

    final int cost;

    /** What it pays, given the hand that it is in. */
    @SuppressWarnings("ImmutableEnumChecker")
    final ToIntFunction<List<Card>> coins;

    /** What it scores, given how many cards its owner has. */
    @SuppressWarnings("ImmutableEnumChecker")
    final ToIntFunction<Integer> points;

    Card(int cost, ToIntFunction<List<Card>> coins, ToIntFunction<Integer> points) {
      this.cost = cost;
      this.coins = coins;
      this.points = points;
    }
  }

  // A device needs a bound on each list; 'manyplay check' measures them.
  private static final class Player {
    @AtMost(MOST_CARDS)
    final List<Card> deck = new ArrayList<>(Collections.nCopies(7, Card.COPPER));

    @AtMost(MOST_CARDS)
    final List<Card> discards = new ArrayList<>();

    Player() {
      deck.addAll(Collections.nCopies(3, Card.FARM));
    }
  }

  // The fields are the state, and their first values the starting position.
  private final Player[] players = {new Player(), new Player()};
  private final Map<Card, Integer> sold = new EnumMap<>(Card.class);

  @AtMost(HAND)
  private final List<Card> hand = new ArrayList<>();

  private int turn;

  public Bazaar() {}

  private Player mover() {
    return players[turn % 2];
  }

  /** Who moves next, from 0, or CHANCE when dice or a deck choose the move. */
  @Override
  public int player() {
    return hand.size() < HAND ? CHANCE : turn % 2;
  }

  /** Lists the legal moves, each an int of your choosing, and changes nothing. */
  @Override
  @SuppressWarnings("EnumOrdinal")
  public void moves(Moves out) {
    if (player() == CHANCE) {
      for (Card card : Card.values()) {
        int copies = Collections.frequency(mover().deck, card);
        if (copies > 0) {
          out.add(card.ordinal(), copies);
        }
      }
      return;
    }
    int coins = 0;
    for (Card card : hand) {
      coins += card.coins.applyAsInt(hand);
    }
    for (Card card : Card.values()) {
      if (card.cost <= coins && sold.getOrDefault(card, 0) < PILE) {
        out.add(card.ordinal());
      }
    }
    out.add(PASS);
  }

  /** Optional: draws a card in a playout without counting the deck first. */
  @Override
  @SuppressWarnings("EnumOrdinal")
  public int pickMove(Playout playout) {
    List<Card> deck = mover().deck;
    return player() == CHANCE
        ? deck.get(playout.nextInt(deck.size())).ordinal()
        : Game.super.pickMove(playout);
  }

  @Override
  public void play(int move) {
    Player player = mover();
    if (player() == CHANCE) {
      Card drawn = Card.values()[move];
      player.deck.remove(drawn);
      hand.add(drawn);
    } else {
      if (move != PASS) {
        Card bought = Card.values()[move];
        player.discards.add(bought);
        sold.merge(bought, 1, Integer::sum);
      }
      player.discards.addAll(hand);
      hand.clear();
      turn++;
    }
    if (player.deck.isEmpty()) {
      player.deck.addAll(player.discards);
      player.discards.clear();
    }
  }

  @Override
  public boolean isOver() {
    return turn == TURNS || sold.getOrDefault(Card.PALACE, 0) == PILE;
  }

  /** From 0 to 1: the result at the end, and an estimate of it before. */
  @Override
  public float score(int player) {
    return 0.5f + 0.5f * Integer.signum(points(players[player]) - points(players[1 - player]));
  }

  @AtMost(MOST_CARDS)
  private int points(Player player) {
    List<Card> cards = new ArrayList<>(player.deck);
    cards.addAll(player.discards);
    if (player == mover()) {
      cards.addAll(hand);
    }
    int points = 0;
    for (Card card : cards) {
      points += card.points.applyAsInt(cards.size());
    }
    return points;
  }

  // These two are optional. They never run on a device, so any Java will do.

  @Override
  public String moveName(int move) {
    return move == PASS ? "pass" : Card.values()[move].name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return "turn %s of %s, points %s to %s\nhand %s\nsold %s"
        .formatted(turn + 1, TURNS, points(players[0]), points(players[1]), hand, sold);
  }
}
