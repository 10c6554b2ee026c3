package dev.manyplay.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Rules;
import dev.manyplay.States;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Large batches reach most leaves from a sibling's parent, and not from the root. */
class SiblingsTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());
  private static final Strategy LARGE = Strategy.parse("uct:rollouts=400000,leaf=64,width=128");
  private static final int NO_CHANCE = -1;

  /** Every path has its own moves and score, so a leaf in the wrong position shows. */
  @Rules(players = 2, maxMoves = 6, maxPlies = 4)
  static class Paths implements Game {
    private final int chanceAt;
    private int hash;
    private int ply;

    Paths(int seed, int chanceAt) {
      hash = seed;
      this.chanceAt = chanceAt;
    }

    @Override
    public int player() {
      return ply == chanceAt ? CHANCE : ply % 2;
    }

    @Override
    public boolean isOver() {
      return ply == 4;
    }

    @Override
    public float score(int player) {
      float first = (1 + (hash >>> 26)) / 128f;
      return player == 0 ? first : 1 - first;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < 3 + (hash >>> 30); move++) {
        out.add(move + (hash >>> 28));
      }
    }

    @Override
    public void play(int move) {
      hash = (Integer.rotateLeft(hash, 13) + move) * 0x9E37_79B9;
      ply++;
    }
  }

  /** Its stream keeps it on the JVM, where a position is a snapshot. */
  @Rules(players = 2, maxMoves = 6, maxPlies = 4)
  static final class StreamedPaths extends Paths {
    StreamedPaths(int seed) {
      super(seed, NO_CHANCE);
    }

    @Override
    public float score(int player) {
      return (float) DoubleStream.of(super.score(player)).sum();
    }
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  private static double exact(Game position) {
    if (position.isOver()) {
      return position.score(0);
    }
    DoubleStream values =
        Arrays.stream(States.legalMoves(position))
            .mapToDouble(move -> exact(after(position, move)));
    int player = position.player();
    return (player == Game.CHANCE ? values.average() : player == 0 ? values.max() : values.min())
        .orElseThrow();
  }

  private static Game after(Game position, int move) {
    Game next = States.copy(position);
    next.play(move);
    return next;
  }

  @Test
  void proofsAreThoseOfMinimax() {
    for (int seed = 1; seed <= 12; seed++) {
      Game start = seed > 10 ? new StreamedPaths(seed) : new Paths(seed, NO_CHANCE);
      SearchResult result = ENGINE.search(start, LARGE.exploration(8));
      assertThat(result.proven()).isTrue();
      assertThat(result.value()).isEqualTo(exact(start));
    }
  }

  @Test
  void pathsMayLeadThroughChance() {
    for (int seed = 1; seed <= 6; seed++) {
      Game start = new Paths(seed, 1 + seed % 2);
      SearchResult result = ENGINE.search(start, LARGE);
      assertThat(exact(after(start, result.move()))).isCloseTo(exact(start), within(0.01));
      assertThat(result.value()).isCloseTo(exact(start), within(0.02));
    }
  }

  @Test
  void aFullTreeSpendsItsBudget() {
    SearchResult result = ENGINE.search(new Paths(1, NO_CHANCE), LARGE.memoryCap(8192));
    assertThat(result.moves().stream().mapToLong(SearchResult.Move::visits).sum())
        .isEqualTo(400_000 / 64);
  }
}
