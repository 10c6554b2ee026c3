package dev.manyplay.games;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import java.util.StringJoiner;

/**
 * One hand of Hearts for four, without passing. Player 0 starts it with the move named deal. Chance
 * then gives 13 cards to each of players 0, 1 and 2 in turn, and player 3 keeps the rest. Cards are
 * named 2C to 10C, JC, QC, KC and AC, and likewise with D, S and H.
 *
 * <p>The two of clubs leads. Unless a player has no other choice, no points fall on the first trick
 * and no heart is led before one has been played. A heart costs 1 point and the queen of spades 13,
 * but whoever takes all 26 gives them to each of the others. The score is 1 - points / 26.
 */
@Rules(players = 4, maxMoves = 52, maxPlies = 92)
public final class Hearts implements Game {
  // A card is 16 * suit + rank, and a set of cards has those bits.
  private static final long CLUBS = 0x1FFF;
  private static final long HEARTS = CLUBS << 48;
  private static final long DECK = CLUBS | CLUBS << 16 | CLUBS << 32 | HEARTS;
  private static final long TWO_OF_CLUBS = 1;
  private static final int QUEEN_OF_SPADES = 42;
  private static final long PENALTIES = HEARTS | 1L << QUEEN_OF_SPADES;
  private static final int DEAL = 63;
  private static final int UNDEALT = -40;
  private static final int ALL_POINTS = 26;

  private final long[] hands = {0, 0, 0, DECK};

  /** The cards that everyone knows a player does not hold. */
  private final long[] lacks = new long[4];

  private final int[] points = new int[4];

  /** Cards played; below zero, the moves until the deal is complete. */
  private int played = UNDEALT;

  private int mover;
  private long trick;
  private int topCard;
  private int topPlayer;
  private boolean heartsBroken;

  /** Creates the position before the deal. */
  public Hearts() {}

  @Override
  public int player() {
    return played < 0 && played > UNDEALT ? CHANCE : mover;
  }

  @Override
  public void moves(Moves out) {
    for (long rest = legalMoves(); rest != 0; rest &= rest - 1) {
      out.add(Long.numberOfTrailingZeros(rest));
    }
  }

  /** Picks what the default would, without listing the moves. */
  @Override
  public int pickMove(Playout playout) {
    return Bits.pick(legalMoves(), playout);
  }

  private long legalMoves() {
    if (played < 0) {
      return played == UNDEALT ? 1L << DEAL : hands[3];
    }
    long hand = hands[mover];
    return (hand & required()) != 0
        ? hand & required()
        : (hand & allowed()) != 0 ? hand & allowed() : hand;
  }

  /** The cards of which a player must play one, holding any. */
  private long required() {
    return played == 0 ? TWO_OF_CLUBS : trick == 0 ? 0 : suitOf(topCard);
  }

  /** The cards to which a player with none of those must keep, holding any. */
  private long allowed() {
    return played < 4 ? ~PENALTIES : trick == 0 && !heartsBroken ? ~HEARTS : DECK;
  }

  private static long suitOf(int card) {
    return CLUBS << (card & 48);
  }

  @Override
  public void play(int move) {
    if (played >= 0) {
      playCard(move);
    } else if (move != DEAL) {
      deal(move);
    }
    played++;
  }

  private void deal(int card) {
    hands[3] &= ~(1L << card);
    hands[(played + 39) / 13] |= 1L << card;
    if (played == -1) {
      for (int seat = 0; seat < 4; seat++) {
        lacks[seat] = ~hands[seat] & TWO_OF_CLUBS;
        mover = lacks[seat] == 0 ? seat : mover;
      }
    }
  }

  private void playCard(int card) {
    if (!Bits.has(required(), card)) {
      lacks[mover] |= required() | (Bits.has(allowed(), card) ? 0 : allowed());
    }
    if (trick == 0 || (card > topCard && Bits.has(suitOf(topCard), card))) {
      topCard = card;
      topPlayer = mover;
    }
    hands[mover] &= ~(1L << card);
    trick |= 1L << card;
    heartsBroken |= Bits.has(HEARTS, card);
    mover = (mover + 1) & 3;
    if (played % 4 == 3) {
      mover = topPlayer;
      points[mover] += Long.bitCount(trick & HEARTS) + (Bits.has(trick, QUEEN_OF_SPADES) ? 13 : 0);
      trick = 0;
    }
  }

  /** Draws evenly among all the deals that agree with what the other players have shown. */
  @Override
  public void determinize(int observer, Playout playout) {
    HeartsRedraw.redraw(hands, lacks, observer, playout);
  }

  @Override
  public boolean isOver() {
    return played == 52;
  }

  @Override
  public boolean canScore() {
    return trick == 0;
  }

  /** Charges everyone a quarter of the points not yet taken, at a horizon. */
  @Override
  public float score(int player) {
    int most = Math.max(Math.max(points[0], points[1]), Math.max(points[2], points[3]));
    int open = ALL_POINTS - points[0] - points[1] - points[2] - points[3];
    int cost = most == ALL_POINTS ? ALL_POINTS - points[player] : points[player];
    return 1 - (cost + open / 4f) / ALL_POINTS;
  }

  @Override
  public String moveName(int move) {
    if (move == DEAL) {
      return "deal";
    }
    int rank = move % 16 + 2;
    String name = rank <= 10 ? Integer.toString(rank) : "JQKA".substring(rank - 11, rank - 10);
    return name + "CDSH".charAt(move / 16);
  }

  /** Shows the table as the player to move sees it. */
  @Override
  public String toString() {
    if (played < 0) {
      return played == UNDEALT ? "not dealt yet" : "dealing, " + (played + 39) + " cards out";
    }
    StringJoiner picture = new StringJoiner("\n");
    for (int seat = 0; seat < 4; seat++) {
      String hand = seat == mover ? names(hands[seat]) : " ?".repeat(Long.bitCount(hands[seat]));
      String taken = (points[seat] < 10 ? " " : "") + points[seat];
      picture.add("player " + seat + "  points " + taken + " " + hand);
    }
    if (trick != 0) {
      picture.add(
          "trick" + names(trick) + ", player " + topPlayer + " on top with " + moveName(topCard));
    }
    return picture.toString();
  }

  private String names(long cards) {
    StringBuilder names = new StringBuilder();
    for (long rest = cards; rest != 0; rest &= rest - 1) {
      names.append(' ').append(moveName(Long.numberOfTrailingZeros(rest)));
    }
    return names.toString();
  }

  long hand(int seat) {
    return hands[seat];
  }
}
