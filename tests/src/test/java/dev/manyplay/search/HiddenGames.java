package dev.manyplay.search;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;

/** Games whose value changes if any player in a tree sees too much. */
final class HiddenGames {
  private HiddenGames() {}

  /** Rock, paper, scissors with hidden choices. Player 0 may instead fold (move 3) for 0.2. */
  @Rules(players = 2, maxMoves = 4, maxPlies = 2)
  static final class Throw implements Game {
    private int plies;
    private int first;
    private int second;

    @Override
    public int player() {
      return plies & 1;
    }

    @Override
    public boolean isOver() {
      return plies == 2 || first == 3;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < (plies == 0 ? 4 : 3); move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      if (plies++ == 0) {
        first = move;
      } else {
        second = move;
      }
    }

    @Override
    public void determinize(int observer, Playout playout) {
      if (observer == 1 && plies == 1 && first < 3) {
        first = playout.nextInt(3);
      }
    }

    @Override
    public float score(int player) {
      int lead = (first - second + 3) % 3;
      float score = first == 3 ? 0.2f : lead == 0 ? 0.5f : lead == 1 ? 1 : 0;
      return player == 0 ? score : 1 - score;
    }
  }

  /**
   * Player 0 takes 0.6 (move 0), or waits for a reply and then wins if it holds the ace of 4 cards.
   */
  @Rules(players = 2, maxMoves = 2, maxPlies = 2)
  static final class Showdown implements Game {
    private static final int ACE = 3;
    private int card = ACE;
    private int plies;
    private boolean declined;

    @Override
    public int player() {
      return plies & 1;
    }

    @Override
    public boolean isOver() {
      return declined || plies == 2;
    }

    @Override
    public void moves(Moves out) {
      out.add(0);
      out.add(1);
    }

    @Override
    public void play(int move) {
      declined = plies++ == 0 && move == 0;
    }

    @Override
    public void determinize(int observer, Playout playout) {
      if (observer == 1) {
        card = playout.nextInt(4);
      }
    }

    @Override
    public float score(int player) {
      float first = declined ? 0.6f : card == ACE ? 1 : 0;
      return player == 0 ? first : 1 - first;
    }
  }

  /**
   * Player 0 takes 0.5 (move 0) or plays on (move 1). Then one player hides a card of four, and the
   * other wins by naming it, or may pass (move 4) for {@code pass}. A card that player 0 holds from
   * the start is not chosen.
   */
  @Rules(players = 2, maxMoves = 5, maxPlies = 3)
  static final class Hunt implements Game {
    private final int hider;
    private final float pass;
    private int card;
    private int guess = -1;
    private boolean playing;
    private boolean declined;

    Hunt(int hider, float pass) {
      this.hider = hider;
      this.pass = pass;
      card = hider == 0 ? 2 : -1;
    }

    @Override
    public int player() {
      return !playing ? 0 : card < 0 ? hider : 1 - hider;
    }

    @Override
    public boolean isOver() {
      return declined || guess >= 0;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < (!playing ? 2 : card < 0 ? 4 : 5); move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      if (!playing) {
        declined = move == 0;
        playing = true;
      } else if (card < 0) {
        card = move;
      } else {
        guess = move;
      }
    }

    @Override
    public void determinize(int observer, Playout playout) {
      if (observer != hider && card >= 0) {
        card = playout.nextInt(4);
      }
    }

    @Override
    public float score(int player) {
      float seeker = declined ? 0.5f : guess == 4 ? pass : guess == card ? 1 : 0;
      return player == hider ? 1 - seeker : seeker;
    }
  }
}
