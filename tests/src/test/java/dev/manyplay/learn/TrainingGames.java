package dev.manyplay.learn;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;

/** Small games with a known best play, written with nothing added for learning. */
public final class TrainingGames {
  private TrainingGames() {}

  @Rules(players = 2, maxMoves = 9, maxPlies = 9)
  public static final class Noughts implements Game {
    private static final int[][] LINES = {
      {0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}
    };

    private final int[] cells = new int[9];
    private int plies;
    private int winner = -1;

    @Override
    public int player() {
      return plies % 2;
    }

    @Override
    public void moves(Moves out) {
      for (int cell = 0; cell < cells.length; cell++) {
        if (cells[cell] == 0) {
          out.add(cell);
        }
      }
    }

    @Override
    public void play(int cell) {
      int mark = player() + 1;
      cells[cell] = mark;
      for (int[] line : LINES) {
        if (cells[line[0]] == mark && cells[line[1]] == mark && cells[line[2]] == mark) {
          winner = player();
        }
      }
      plies++;
    }

    @Override
    public boolean isOver() {
      return winner >= 0 || plies == 9;
    }

    @Override
    public float score(int player) {
      return winner < 0 ? 0.5f : winner == player ? 1 : 0;
    }
  }

  /**
   * Each seat in turn sees a die and names it twice, by move numbers that lie far apart. It scores
   * a half for each time that it is right.
   */
  @Rules(players = 8, maxMoves = 3, maxPlies = 24)
  public static final class Echo implements Game {
    static final int SPREAD = 1_000_003;

    private final int seats;
    private final int[] right = new int[8];
    private int turn;
    private int named;
    int die = -1;

    public Echo(int seats) {
      this.seats = seats;
    }

    @Override
    public int players() {
      return seats;
    }

    @Override
    public int player() {
      return die < 0 ? CHANCE : turn;
    }

    @Override
    public void moves(Moves out) {
      for (int face = 0; face < 3; face++) {
        out.add(die < 0 ? face : (face - 1) * SPREAD);
      }
    }

    @Override
    public void play(int move) {
      if (die < 0) {
        die = move;
        return;
      }
      right[turn] += move == (die - 1) * SPREAD ? 1 : 0;
      if (++named == 2) {
        named = 0;
        die = -1;
        turn++;
      }
    }

    @Override
    public boolean isOver() {
      return turn == seats;
    }

    @Override
    public float score(int player) {
      return right[player] / 2f;
    }
  }

  /** A card lies face down. Guessing it right scores 1, and passing scores 0.7. */
  @Rules(players = 1, maxMoves = 3, maxPlies = 2)
  public static final class FaceDown implements Game {
    static final int PASS = 2;

    private int card = -1;
    private int guess = -1;

    @Override
    public int player() {
      return card < 0 ? CHANCE : 0;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < (card < 0 ? 2 : 3); move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      if (card < 0) {
        card = move;
      } else {
        guess = move;
      }
    }

    @Override
    public void determinize(int observer, Playout playout) {
      card = card < 0 ? card : playout.nextInt(2);
    }

    @Override
    public boolean isOver() {
      return guess >= 0;
    }

    @Override
    public float score(int player) {
      return guess == PASS ? 0.7f : guess == card ? 1 : 0;
    }
  }

  /** Its rules throw at the end of a line that random play never finds, and good play seeks. */
  @Rules(players = 1, maxMoves = 4, maxPlies = 12)
  public static final class Ladder implements Game {
    static final class TopReached extends RuntimeException {}

    private int rung;
    private boolean fallen;

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < 4; move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      fallen = move != 0;
      if (!fallen && ++rung == 12) {
        throw new TopReached();
      }
    }

    @Override
    public boolean isOver() {
      return fallen;
    }

    @Override
    public float score(int player) {
      return rung / 12f;
    }
  }
}
