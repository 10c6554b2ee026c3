package dev.manyplay.cli;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import java.util.List;

/** One toss, which player 0 wins as often as their luck exceeds player 1's. */
@Rules(players = 2, maxMoves = 1, maxPlies = 1)
public final class Coin implements Game {
  public static final List<String> PRIORS = List.of("luck", "table manners");

  private float toss = -1;
  private boolean won;

  @Override
  public int player() {
    return 0;
  }

  @Override
  public void moves(Moves out) {
    out.add(0);
  }

  @Override
  public void play(int move) {
    toss = 0;
  }

  @Override
  public void play(int move, Playout playout) {
    toss = playout.nextFloat();
    won = toss < playout.prior(0, 0) - playout.prior(1, 0);
  }

  @Override
  public boolean isOver() {
    return toss >= 0;
  }

  @Override
  public float score(int player) {
    return won == (player == 0) ? 1 : 0;
  }

  @Override
  public String moveName(int move) {
    return "toss";
  }

  @Override
  public String toString() {
    return "toss " + toss;
  }
}
