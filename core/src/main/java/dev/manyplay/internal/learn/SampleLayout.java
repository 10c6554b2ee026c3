package dev.manyplay.internal.learn;

import dev.manyplay.internal.network.Encoding;
import java.util.List;

/**
 * The words of a training sample: a value target for each seat, the count of moves, the
 * observation, and for each move its output and its share of the policy target in 16 bits each.
 */
final class SampleLayout {
  static final int SHARE_ONE = 0xFFFF;

  final int players;
  final int observationAt;
  final int movesAt;
  final int mostMoves;
  final int words;

  SampleLayout(Encoding encoding) {
    players = encoding.players();
    observationAt = players + 1;
    movesAt = observationAt + encoding.observationWords();
    mostMoves = encoding.mostMoves();
    words = movesAt + mostMoves;
  }

  /** Returns where the count of moves is. It is 0 where there were more than a sample holds. */
  int countAt() {
    return players;
  }

  /** Returns a cache key that covers these sizes. */
  Object variant() {
    return List.of(players, movesAt, mostMoves);
  }
}
