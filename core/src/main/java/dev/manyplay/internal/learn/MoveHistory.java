package dev.manyplay.internal.learn;

import dev.manyplay.Game;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.SnapshotCodec;
import java.util.Arrays;

/**
 * The moves of a self-play game whose positions are snapshots, which no file can hold. It travels
 * beside the position as a snapshot too. Each move that may roll inside is followed by its stream.
 */
final class MoveHistory {
  static final SnapshotCodec CODEC = SnapshotCodec.of(new int[0]);

  /** The words of one move. */
  final int stride;

  private int[] words = {};

  MoveHistory(Game game) {
    stride = GameTraits.of(game).randomMoves() ? 1 + RandomStream.WORDS : 1;
  }

  void load(int[] from, int at) {
    words = (int[]) CODEC.unpack(from, at);
  }

  void store(int[] to, int at) {
    CODEC.pack(words, to, at);
  }

  void clear() {
    words = new int[0];
  }

  /** Notes a move that is about to be played with this stream. */
  void add(int move, RandomStream random) {
    int at = words.length;
    words = Arrays.copyOf(words, at + stride);
    words[at] = move;
    if (stride > 1) {
      random.store(words, at + 1);
    }
  }

  /** Plays and notes the move whose words begin here, and returns false if it is not legal. */
  boolean replay(Simulator simulator, int[] from, int at) {
    boolean legal = false;
    simulator.listSomeMoves();
    for (int i = 0; i < simulator.list.size(); i++) {
      legal |= simulator.list.move(i) == from[at];
    }
    if (legal) {
      if (stride > 1) {
        simulator.random.load(from, at + 1);
      }
      add(from[at], simulator.random);
      simulator.play(from[at]);
    }
    return legal;
  }
}
