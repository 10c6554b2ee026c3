package dev.manyplay.search;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;

/** Games small enough for their best moves to be known. */
public final class TinyGames {
  private TinyGames() {}

  /** Take one to three stones; whoever takes the last wins. Multiples of four lose. */
  @Rules(players = 2, maxMoves = 3, maxPlies = 64)
  public static final class Nim implements Game {
    public static final int THROWS = 1;
    public static final int HANGS = 2;

    int stones;
    private int mover;
    private int history;
    private int trap;

    public Nim(int stones) {
      this.stones = stones;
    }

    /** Makes the rules fail once the moves 3, 3, 3 have been played in a row. */
    public Nim trapped(int kind) {
      trap = kind;
      return this;
    }

    @Override
    public int player() {
      return mover;
    }

    @Override
    public void moves(Moves out) {
      for (int take = 1; take <= Math.min(3, stones); take++) {
        out.add(take);
      }
    }

    @Override
    public void play(int move) {
      history = (history << 2 | move) & 63;
      if (history == 63 && trap == THROWS) {
        throw new Trapped();
      }
      while (history == 63 && trap == HANGS) {
        mover = 1 - mover;
      }
      stones -= move;
      mover = 1 - mover;
    }

    @Override
    public boolean isOver() {
      return stones == 0;
    }

    @Override
    public float score(int player) {
      return player == mover ? 0 : 1;
    }
  }

  /** What trapped rules throw. */
  public static final class Trapped extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /**
   * Player 0 takes 0.5 (move 0), or lets player 1 choose (move 1) between the scores (0.75, 0.5, 0)
   * and (0, 0.25, 1). Passing is right only against a player 1 who serves their own score.
   */
  @Rules(players = 3, maxMoves = 2, maxPlies = 2)
  public static final class Trust implements Game {
    private static final float[][] SCORES = {{0.5f, 0, 0}, {0.75f, 0.5f, 0}, {0, 0.25f, 1}};

    private int mover;
    private int ending = -1;

    @Override
    public int player() {
      return mover;
    }

    @Override
    public void moves(Moves out) {
      out.add(0);
      out.add(1);
    }

    @Override
    public void play(int move) {
      ending = mover == 1 ? 1 + move : move == 0 ? 0 : -1;
      mover = 1;
    }

    @Override
    public boolean isOver() {
      return ending >= 0;
    }

    @Override
    public float score(int player) {
      return SCORES[ending][player];
    }
  }

  /** Take 0.6 (move 0), or a bet (move 1) that chance wins with the weight of 3 against 1. */
  @Rules(players = 1, maxMoves = 2, maxPlies = 2)
  public static final class Bet implements Game {
    private boolean betting;
    private float score = -1;

    @Override
    public int player() {
      return betting ? CHANCE : 0;
    }

    @Override
    public void moves(Moves out) {
      out.add(0, 1);
      out.add(1, 3);
    }

    @Override
    public void play(int move) {
      score = betting ? move : move == 0 ? 0.6f : -1;
      betting = true;
    }

    @Override
    public boolean isOver() {
      return score >= 0;
    }

    @Override
    public float score(int player) {
      return score;
    }
  }

  /** Name a hidden card of four to score 1, or take 0.4 (move 4). Only a cheat should guess. */
  @Rules(players = 1, maxMoves = 5, maxPlies = 1)
  public static final class Guess implements Game {
    private int card;
    private int guess = -1;

    public Guess(int card) {
      this.card = card;
    }

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move <= 4; move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      guess = move;
    }

    @Override
    public void determinize(int observer, Playout playout) {
      card = playout.nextInt(4);
    }

    @Override
    public boolean isOver() {
      return guess >= 0;
    }

    @Override
    public float score(int player) {
      return guess == 4 ? 0.4f : guess == card ? 1 : 0;
    }
  }

  /** A race to 12: step 2 (move 0), or roll a die inside the move (move 1), which is better. */
  @Rules(players = 2, maxMoves = 2, maxPlies = 24)
  public static final class Race implements Game {
    private final int[] places = new int[2];
    private int mover;

    @Override
    public int player() {
      return mover;
    }

    @Override
    public void moves(Moves out) {
      out.add(0);
      out.add(1);
    }

    @Override
    public void play(int move) {
      throw new UnsupportedOperationException("a move needs its die");
    }

    @Override
    public void play(int move, Playout playout) {
      places[mover] += move == 0 ? 2 : 1 + playout.nextInt(6);
      mover = 1 - mover;
    }

    @Override
    public boolean isOver() {
      return places[1 - mover] >= 12;
    }

    @Override
    public float score(int player) {
      return player == mover ? 0 : 1;
    }
  }
}
