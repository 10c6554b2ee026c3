package example.nim;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Rules;

/** Take any number of stones from one heap; whoever takes the last stone wins. */
@Rules(players = 2, maxMoves = 12, maxPlies = 12)
public final class Nim implements Game {
  private static final int STRIDE = 8;

  private final int[] heaps = {3, 4, 5};
  private int mover;

  @Override
  public int player() {
    return mover;
  }

  @Override
  public void moves(Moves out) {
    for (int heap = 0; heap < heaps.length; heap++) {
      for (int stones = 1; stones <= heaps[heap]; stones++) {
        out.add(heap * STRIDE + stones);
      }
    }
  }

  @Override
  public void play(int move) {
    heaps[move / STRIDE] -= move % STRIDE;
    mover ^= 1;
  }

  @Override
  public boolean isOver() {
    return heaps[0] + heaps[1] + heaps[2] == 0;
  }

  @Override
  public float score(int player) {
    return player == mover ? 0 : 1;
  }

  @Override
  public String moveName(int move) {
    return "abc".charAt(move / STRIDE) + Integer.toString(move % STRIDE);
  }
}
