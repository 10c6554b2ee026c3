package dev.manyplay.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.GameCheck;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Hex;
import dev.manyplay.games.Othello;
import dev.manyplay.games.Pig;
import dev.manyplay.games.Yinsh;
import dev.manyplay.testing.MultiDevice;
import dev.manyplay.testing.TestDevices;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GameCheckTest {
  /** A sound game, of which each test breaks one part: take 1 or 2 of ten stones. */
  @Rules(players = 2, maxMoves = 3, maxPlies = 10)
  static class Nim implements Game {
    int stones = 10;
    int ply;

    @Override
    public int player() {
      return ply % 2;
    }

    @Override
    public void moves(Moves out) {
      for (int take = 1; take <= Math.min(stones, 2); take++) {
        out.add(take);
      }
    }

    @Override
    public void play(int move) {
      stones -= move;
      ply++;
    }

    @Override
    public boolean isOver() {
      return stones <= 0;
    }

    @Override
    public float score(int player) {
      return player == ply % 2 ? 0 : 1;
    }
  }

  private static GameCheck check(Game game) {
    return check(Batch.of(game).rolloutsEach(300));
  }

  private static GameCheck check(Batch batch) {
    return GameCheck.run(batch, () -> Engine.builder().devices(Devices.jvm()));
  }

  private static void assertProblem(Game game, String... words) {
    assertThat(check(game).problems()).singleElement().asString().contains(words);
  }

  static Stream<Game> sound() {
    return Stream.of(
        new Nim(),
        new ConnectFour(),
        new Othello(),
        new Pig(),
        new Hex(),
        new Yinsh(),
        new Hearts(),
        new Clans());
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("sound")
  void passesSoundGamesWithoutAWarning(Game game) {
    GameCheck check = check(game);
    check.assertPassed();
    assertThat(check.warnings()).isEmpty();
    assertThat(check.devices()).containsExactly("jvm");
  }

  @Test
  @MultiDevice
  void comparesEachDevice() {
    Batch batch = Batch.of(new Nim()).rolloutsEach(100);
    GameCheck check =
        GameCheck.run(
            batch,
            () -> Engine.builder().devices(Devices.all()).cacheFolder(TestDevices.cacheFolder()));
    check.assertPassed();
    assertThat(check.devices()).startsWith("jvm").hasSizeGreaterThan(2);
  }

  static final class Endless extends Nim {
    @Override
    public void play(int move) {}
  }

  @Test
  void findsAGameThatNeverEnds() {
    assertProblem(new Endless(), "past maxPlies = 10");
  }

  static final class TooWide extends Nim {
    @Override
    public void moves(Moves out) {
      for (int take = 1; take <= ply + 1; take++) {
        out.add(take);
      }
    }
  }

  @Test
  void findsTooManyMoves() {
    assertProblem(new TooWide(), "maxMoves = 3", "(GameCheckTest.java:", "after the moves 1 ");
  }

  static final class Stuck extends Nim {
    @Override
    public boolean isOver() {
      return false;
    }
  }

  @Test
  void findsAPositionWithoutMoves() {
    assertProblem(new Stuck(), "added no move");
  }

  static final class Greedy extends Nim {
    @Override
    public int pickMove(Playout playout) {
      return stones == 10 ? 1 : 2;
    }
  }

  @Test
  void findsAnIllegalPickAndSaysHowToGetThere() {
    assertProblem(new Greedy(), "pickMove() returns a move that is not legal: 2", "1 2 2 2 2");
    assertThatThrownBy(check(new Greedy())::assertPassed)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("FAILED: 1 problem");
  }

  static final class Counting extends Nim {
    private final int[] asked = new int[2];

    @Override
    public void moves(Moves out) {
      asked[1]++;
      super.moves(out);
    }
  }

  @Test
  void namesTheFieldThatAQuestionChanges() {
    assertProblem(new Counting(), "moves() changes the state: Counting.asked[]");
  }

  static final class Repeating extends Nim {
    @Override
    public void moves(Moves out) {
      super.moves(out);
      out.add(1);
    }
  }

  @Test
  void findsAMoveListedTwice() {
    assertProblem(new Repeating(), "adds a move twice: 1");
  }

  static final class Negamax extends Nim {
    @Override
    public float score(int player) {
      return isOver() ? 2 * super.score(player) - 1 : 0;
    }
  }

  static final class NoEstimate extends Nim {
    @Override
    public float score(int player) {
      return isOver() ? super.score(player) : Float.NaN;
    }
  }

  @Test
  void findsScoresOutOfRange() {
    assertProblem(new Negamax(), "outside 0 to 1 at the end", "-1.0");
    assertProblem(new NoEstimate(), "outside 0 to 1 before the end", "NaN");
  }

  static final class Throwing extends Nim {
    private final int[] taken = new int[2];

    @Override
    public void play(int move) {
      taken[move]++;
      super.play(move);
    }
  }

  @Test
  void givesTheLineOfAnException() {
    assertProblem(
        new Throwing(), "playing 2 failed", "ArrayIndexOutOfBounds", "(GameCheckTest.java:");
  }

  static final class LoadedDie extends Nim {
    @Override
    public int player() {
      return CHANCE;
    }

    @Override
    public int pickMove(Playout playout) {
      return stones > 1 && playout.nextInt(3) == 0 ? 2 : 1;
    }
  }

  @Test
  void findsAPolicyThatBendsChance() {
    assertProblem(new LoadedDie(), "does not draw with the weights");
  }

  static final class Forgetful extends Nim {
    @Override
    public void determinize(int observer, Playout playout) {
      stones = 1 + playout.nextInt(stones);
    }
  }

  @Test
  void findsARedrawOfWhatTheObserverKnows() {
    assertProblem(new Forgetful(), "determinize() changes the observer's own legal moves");
  }

  static final class Personal extends Nim {
    @Override
    public void moves(Moves out) {
      out.add(1, 1 + out.prior(player(), 0));
    }
  }

  @Test
  void playsWithTheBatchsPriors() {
    check(new Personal()).assertPassed();
    assertThat(check(Batch.of(new Personal()).priors(new float[][] {{0}, {-2}})).problems())
        .singleElement()
        .asString()
        .contains("weight -1.0", "after the moves 1");
  }

  static final class Spinning extends Nim {
    @Override
    public void play(int move) {
      while (stones != 5) {
        stones -= 2;
      }
    }
  }

  @Test
  void findsAnEndlessLoop() {
    assertProblem(new Spinning(), "loop", "GameCheckTest.java:");
  }

  static final class Hanging extends Nim {
    @Override
    public String moveName(int move) {
      while (!Thread.currentThread().isInterrupted()) {
        LockSupport.park();
      }
      return "";
    }
  }

  @Test
  void givesUpOnHostCodeThatNeverReturns() {
    assertProblem(new Hanging(), "moveName() does not return (GameCheckTest.java:");
  }

  static class Unsupported extends Nim {
    @Override
    public int pickMove(Playout playout) {
      return Math.random() < 0.5 ? 1 : Math.min(stones, 2);
    }

    @Override
    public void moves(Moves out) {
      super.moves(out);
      out.add(String.valueOf(stones).length() > 2 ? 3 : 1);
    }
  }

  static final class Historic extends Unsupported {
    final List<Integer> history = new ArrayList<>();
  }

  @Test
  void listsEveryUnsupportedConstructAtOnce() {
    assertThat(check(new Unsupported()).toString())
        .contains("random", "valueOf", "adds a move twice", "devices: not run");
    assertThat(check(new Historic()).toString()).contains("Historic.history", "random", "valueOf");
  }

  @Rules(players = 2, maxMoves = 2_000, maxPlies = 5, unbounded = true)
  static final class Slow extends Nim {
    private double mean;

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < 100; move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      mean = mean / 2 + move;
    }

    @Override
    public float score(int player) {
      return (float) (mean / 200);
    }

    @Override
    public String moveName(int move) {
      return move % 2 == 0 ? "even" : "odd";
    }
  }

  @Test
  void warnsOfWhatWillBeSlow() {
    GameCheck check = check(new Slow());
    check.assertPassed();
    assertThat(String.join("\n", check.warnings()))
        .contains(
            "with double",
            "bytes of arrays",
            "100 moves on average",
            "maxMoves is 2000",
            "300 of 300 playouts",
            "does not read back");
  }

  @Test
  void refusesAnEmptyBatch() {
    assertThatIllegalArgumentException().isThrownBy(() -> check(Batch.of()));
  }
}
