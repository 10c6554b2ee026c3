package dev.manyplay.games;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Rules;

/**
 * The dice game Pig. A player rolls for as long as they dare, and holds to bank the turn's points.
 * A 1 loses them and ends the turn. The first to reach 100 wins, without having to hold.
 *
 * <p>A player's moves are named roll and hold; the die's are 1 to 6.
 */
@Rules(players = 2, maxMoves = 6, maxPlies = 10_000, unbounded = true)
public final class Pig implements Game {
  private static final int GOAL = 100;
  private static final int HOLD = 0;
  private static final int ROLL = 7;

  private final int[] banked = new int[2];
  private int mover;
  private int turnTotal;
  private boolean rolling;

  /** Creates the starting position. */
  public Pig() {}

  @Override
  public int player() {
    return rolling ? CHANCE : mover;
  }

  @Override
  public void moves(Moves out) {
    if (rolling) {
      for (int face = 1; face <= 6; face++) {
        out.add(face);
      }
    } else {
      out.add(ROLL);
      out.add(HOLD);
    }
  }

  @Override
  public void play(int move) {
    rolling = move == ROLL;
    switch (move) {
      case ROLL -> {}
      case HOLD -> endTurn(turnTotal);
      case 1 -> endTurn(0);
      default -> turnTotal += move;
    }
  }

  private void endTurn(int points) {
    banked[mover] += points;
    turnTotal = 0;
    mover = 1 - mover;
  }

  @Override
  public boolean isOver() {
    return banked[mover] + turnTotal >= GOAL;
  }

  /** Scores by the lead in banked points, at a horizon. */
  @Override
  public float score(int player) {
    if (isOver()) {
      return player == mover ? 1 : 0;
    }
    return 0.5f + (banked[player] - banked[1 - player]) / (2f * GOAL);
  }

  @Override
  public String moveName(int move) {
    return move == ROLL ? "roll" : move == HOLD ? "hold" : Integer.toString(move);
  }

  @Override
  public String toString() {
    return line(0) + "\n" + line(1);
  }

  private String line(int player) {
    String turn = player == mover ? " + " + turnTotal + " this turn" : "";
    return "player " + player + ": " + banked[player] + turn;
  }
}
