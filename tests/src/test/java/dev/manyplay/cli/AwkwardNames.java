package dev.manyplay.cli;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Rules;
import java.util.List;

/** Three moves, whose names look like comments, formulas, JSON, quotes and headers. */
@Rules(players = 2, maxMoves = 7, maxPlies = 3)
public final class AwkwardNames implements Game {
  static final List<String> NAMES = List.of("=1+1", "#2", "//3", "[4]", "'five", "\"six\"", "move");

  private int plies;
  private int history;

  @Override
  public int player() {
    return plies & 1;
  }

  @Override
  public void moves(Moves out) {
    for (int move = 0; move < 7; move++) {
      out.add(move);
    }
  }

  @Override
  public void play(int move) {
    plies++;
    history = 10 * history + move + 1;
  }

  @Override
  public boolean isOver() {
    return plies == 3;
  }

  @Override
  public float score(int player) {
    return (history + player) & 1;
  }

  @Override
  public String moveName(int move) {
    return NAMES.get(move);
  }

  @Override
  public String toString() {
    return "moves " + history;
  }
}
