package dev.manyplay.engine;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;

/** A walk of a few steps. On the last, one playout in {@code odds} breaks a rule. */
@Rules(players = 2, maxMoves = 3, maxPlies = 6)
public final class Minefield implements Game {
  static final int SAFE = 0;
  static final int INDEX = 1;
  static final int DIVISION = 2;
  static final int OWN_THROW = 3;
  static final int TOO_MANY_MOVES = 4;
  static final int BAD_SCORE = 5;
  static final int TOO_LONG = 6;
  static final int ENDLESS = 7;

  private static final int STEPS = 4;

  /** The user's own kind of exception. */
  public static final class Boom extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Boom(String message) {
      super(message);
    }
  }

  private final int[] visits = new int[3];
  private int mine;
  private int odds;
  private int ply;
  private int struck;
  private int sum;

  Minefield(int mine, int odds) {
    this.mine = mine;
    this.odds = odds;
  }

  @Override
  public int player() {
    return ply & 1;
  }

  @Override
  public void moves(Moves out) {
    for (int move = 0; move < (struck == TOO_MANY_MOVES ? 4 : 3); move++) {
      out.add(move, 1 + out.prior(player(), 0) * move);
    }
  }

  @Override
  public void play(int move, Playout playout) {
    if (ply == STEPS - 2 && playout.nextInt(odds) == 0) {
      struck = mine;
    }
    play(move);
  }

  @Override
  public void play(int move) {
    visits[struck == INDEX ? 3 + move : move]++;
    sum += move / (struck == DIVISION ? 0 : 1);
    if (struck == OWN_THROW) {
      throw new Boom("a mine at ply " + ply);
    }
    while (struck == ENDLESS) {
      sum = sum * 31 + 1;
    }
    ply++;
  }

  @Override
  public boolean isOver() {
    return ply >= STEPS && struck != TOO_LONG;
  }

  @Override
  public float score(int player) {
    return struck == BAD_SCORE ? 1.5f : (player == 0 ? sum : 8 - sum) * 0.125f;
  }
}
