package dev.manyplay.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Notation;
import dev.manyplay.Rules;
import dev.manyplay.States;
import dev.manyplay.arena.Match;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProofTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());
  private static final int WON = 100;

  /** Player 0 waits (move 0), steps on (1) or steps back (2), and wins on square 4. */
  @Rules(players = 2, maxMoves = 3, maxPlies = 400, unbounded = true)
  static final class Walk implements Game {
    private int square;
    private int mover;

    @Override
    public int player() {
      return mover;
    }

    @Override
    public boolean isOver() {
      return square == 4;
    }

    @Override
    public float score(int player) {
      return isOver() ? 1 - player : 0.5f;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < (mover == 1 ? 1 : square == 0 ? 2 : 3); move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      square += move == 2 ? -1 : move;
      mover ^= 1;
    }
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:rollouts=20000", "uct:sims=2000", "gumbel:rollouts=2000"})
  void aWinnerWalksStraightToTheEnd(String spec) {
    for (int seed = 0; seed < 20; seed++) {
      SearchResult result = ENGINE.search(new Walk(), Strategy.parse(spec).seed(seed));
      assertThat(result.line()).containsExactly(1, 0, 1, 0, 1, 0, 1);
      assertThat(result.proven()).isTrue();
    }
    Match match = Match.of(new Walk(), Strategy.parse(spec), Strategy.parse(spec));
    assertThat(ENGINE.match(match.randomMoves(0).games(8).keepRecords()).records())
        .allMatch(game -> game.moves().equals("1 0 1 0 1 0 1"));
  }

  @Test
  void aLoserResistsLongest() {
    Game lost = Notation.play(new ConnectFour(), "32777171221654466314233421137764432");
    assertThat(lost.moveName(ENGINE.search(lost, Strategy.uct().rollouts(200_000)).move()))
        .isEqualTo("6");
  }

  @Test
  void distancesAreThoseOfMinimax() {
    Strategy uct = Strategy.uct().rollouts(1_000_000);
    int longest = 0;
    for (Game start : positions(60, 30, position -> Math.abs(negamax(position)) < WON - 1)) {
      int exact = negamax(start);
      if (exact == 0) {
        continue;
      }
      int distance = WON - Math.abs(exact);
      longest = Math.max(longest, distance);
      for (Strategy strategy : List.of(uct, uct.evaluator(EvaluatorTest::even))) {
        // The subtree that each search leaves must serve the next.
        Searcher searcher = ENGINE.searcher(strategy);
        Game position = States.copy(start);
        for (int left = distance; left > 0; left--) {
          SearchResult result = searcher.search(position);
          if (result.moves().size() > 1) {
            assertThat(result.line()).hasSize(left);
          }
          position.play(result.move());
          searcher.played(result.move());
          assertThat(Math.abs(negamax(position))).isEqualTo(WON - left + 1);
        }
      }
    }
    assertThat(longest).isGreaterThan(7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"uct:rollouts=100M", "uct:time=100s", "gumbel:sims=100M"})
  void aForcedMoveReturnsAtOnce(String spec) {
    SearchResult result = ENGINE.search(Notation.play(new Walk(), "1"), Strategy.parse(spec));
    assertThat(result.move()).isZero();
    assertThat(result.rollouts()).isBetween(1L, 8L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gumbel:sims=400", "gumbel:rollouts=400", "gumbel:sims=400,considered=2"})
  void gumbelMissesNoForcedBlock(String spec) {
    int seed = 0;
    for (Game position : positions(300, 0, ProofTest::mustBlock)) {
      int move = ENGINE.search(position, Strategy.parse(spec).seed(seed++)).move();
      assertThat(winsAtOnce(after(position, move))).isFalse();
    }
  }

  /** Returns the first such position, from this ply on, of each of so many random games. */
  private static List<Game> positions(int count, int firstPly, Predicate<Game> wanted) {
    SplittableRandom random = new SplittableRandom(1);
    List<Game> found = new ArrayList<>();
    while (found.size() < count) {
      Game position = new ConnectFour();
      for (int ply = 0; !position.isOver(); ply++) {
        if (ply >= firstPly && wanted.test(position)) {
          found.add(position);
          break;
        }
        int[] moves = States.legalMoves(position);
        position.play(moves[random.nextInt(moves.length)]);
      }
    }
    return found;
  }

  private static boolean mustBlock(Game position) {
    int[] moves = States.legalMoves(position);
    return moves.length > 1
        && !winsAtOnce(position)
        && Arrays.stream(moves).filter(move -> !winsAtOnce(after(position, move))).count() == 1;
  }

  private static boolean winsAtOnce(Game position) {
    return Arrays.stream(States.legalMoves(position))
        .mapToObj(move -> after(position, move))
        .anyMatch(next -> next.isOver() && next.score(position.player()) == 1);
  }

  private static int negamax(Game position) {
    return negamax(position, -WON, WON);
  }

  /** Returns 0 for a draw, and else WON less the distance, negative if the mover loses. */
  private static int negamax(Game position, int alpha, int beta) {
    if (position.isOver()) {
      return position.score(0) == 0.5f ? 0 : -WON;
    }
    int best = -WON;
    for (int move : States.legalMoves(position)) {
      int value = -negamax(after(position, move), -beta - 1, -Math.max(alpha, best) + 1);
      best = Math.max(best, value - Integer.signum(value));
      if (best >= beta) {
        break;
      }
    }
    return best;
  }

  private static Game after(Game position, int move) {
    Game next = States.copy(position);
    next.play(move);
    return next;
  }
}
