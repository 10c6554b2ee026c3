package dev.manyplay.benchmarks;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.games.ConnectFour;

/** Connect Four with a hidden field that matters to nobody, so all that counts is tactics. */
@Rules(players = 2, maxMoves = 7, maxPlies = 42)
final class FoggyFour implements Game {
  private final ConnectFour board = new ConnectFour();
  int secret;

  @Override
  public int player() {
    return board.player();
  }

  @Override
  public void moves(Moves out) {
    board.moves(out);
  }

  @Override
  public int pickMove(Playout playout) {
    return board.pickMove(playout);
  }

  @Override
  public void play(int column) {
    board.play(column);
  }

  @Override
  public void determinize(int observer, Playout playout) {
    secret = playout.nextInt(4);
  }

  @Override
  public boolean isOver() {
    return board.isOver();
  }

  @Override
  public float score(int player) {
    return board.score(player);
  }
}
