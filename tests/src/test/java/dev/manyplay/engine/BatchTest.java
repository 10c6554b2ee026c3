package dev.manyplay.engine;

import static dev.manyplay.engine.Fixtures.positions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Results;
import dev.manyplay.Rules;
import dev.manyplay.Shared;
import dev.manyplay.States;
import dev.manyplay.Task;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Othello;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.RandomStream;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a batch's settings and results mean. */
class BatchTest {
  @AutoClose private static final Engine ENGINE = Engine.open(Devices.jvm());

  /**
   * Over at once, with a score from a static table, shared data and a card that seat 1 cannot see.
   */
  @Rules(players = 2, maxMoves = 1, maxPlies = 1)
  static final class Card implements Game {
    static final float[] BONUS = {0};

    @Shared private final float[] values;
    private int card;

    Card(float... values) {
      this.values = values;
    }

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {}

    @Override
    public void play(int move) {}

    @Override
    public boolean isOver() {
      return true;
    }

    @Override
    public float score(int player) {
      return values[card] + BONUS[0];
    }

    @Override
    public void determinize(int observer, Playout playout) {
      card = observer == 1 ? 1 : card;
    }
  }

  @Test
  void totalsAndTheChecksumFollowTheirDefinitions() {
    List<Game> positions = positions(3);
    Results results = ENGINE.rollouts(Batch.of(positions).rolloutsEach(50).seed(9).horizon(20));
    long checksum = 0;
    for (int i = 0; i < 3; i++) {
      long[] totals = playByHand(positions.get(i), i);
      assertThat(totals)
          .containsExactly(
              results.plies(i),
              results.draws(i),
              results.unfinished(i),
              results.wins(i, 0),
              results.wins(i, 1),
              results.scoreSum(i, 0).longValueExact(),
              results.scoreSum(i, 1).longValueExact());
      assertThat(results.meanScore(i, 1)).isEqualTo(totals[6] / 0x1p24 / 50);
      long hash = step(0, i);
      for (long total : totals) {
        hash = step(step(hash, total), 0);
      }
      checksum += hash;
    }
    assertThat(results.checksum()).isEqualTo(checksum);
  }

  private static long step(long hash, long word) {
    return RandomStream.mix(hash + 0x9E37_79B9_7F4A_7C15L + word);
  }

  private static long[] playByHand(Game position, long key) {
    long[] totals = new long[7];
    for (int rollout = 0; rollout < 50; rollout++) {
      Simulator simulator = new Simulator(States.copy(position));
      simulator.random.family(9, key);
      simulator.random.start(rollout);
      simulator.playOut(20);
      int lead = Integer.compare(simulator.score(0), simulator.score(1));
      totals[0] += simulator.plies;
      totals[!simulator.game.isOver() ? 2 : lead == 0 ? 1 : lead > 0 ? 3 : 4]++;
      totals[5] += simulator.score(0);
      totals[6] += simulator.score(1);
    }
    return totals;
  }

  @Test
  void workSplitOverCallsAddsUp() {
    List<Game> positions = positions(4);
    Results whole = ENGINE.rollouts(Batch.of(positions).rolloutsEach(1000));
    Batch last = Batch.of(positions.get(3)).keys(3);
    Results first = ENGINE.rollouts(last.rolloutsEach(333));
    Results second = ENGINE.rollouts(last.firstRollout(333).rolloutsEach(667));
    assertThat(first.plies(0) + second.plies(0)).isEqualTo(whole.plies(3));
    assertThat(first.scoreSum(0, 1).add(second.scoreSum(0, 1))).isEqualTo(whole.scoreSum(3, 1));
    long rest = ENGINE.rollouts(Batch.of(positions.subList(0, 3)).rolloutsEach(1000)).checksum();
    assertThat(rest + ENGINE.rollouts(last.rolloutsEach(1000)).checksum())
        .isEqualTo(whole.checksum());
  }

  @Test
  void eachPositionGetsItsOwnPriors() {
    Minefield walk = new Minefield(Minefield.SAFE, 1);
    float[][] plain = {{0}, {0}};
    float[][] greedy = {{50}, {50}};
    Batch batch = Batch.of(walk, walk).rolloutsEach(500);
    Results mixed = ENGINE.rollouts(batch.priors(new float[][][] {plain, greedy}));
    assertThat(mixed.scoreSum(0, 0)).isEqualTo(ENGINE.rollouts(batch).scoreSum(0, 0));
    assertThat(mixed.scoreSum(1, 0))
        .isEqualTo(ENGINE.rollouts(batch.priors(greedy)).scoreSum(1, 0));
    assertThat(mixed.meanScore(1, 0)).isGreaterThan(mixed.meanScore(0, 0) + 0.2);
  }

  @Test
  void submittingTakesASnapshot() {
    Game position = new ConnectFour();
    long[] keys = {4};
    Batch batch = Batch.of(position).keys(keys).rolloutsEach(20_000);
    long before = ENGINE.rollouts(batch).checksum();
    Task<Results> task = ENGINE.submit(batch);
    position.play(3);
    keys[0] = 5;
    assertThat(task.join().checksum()).isEqualTo(before);
    assertThat(task.progress()).isEqualTo(1);
    assertThat(ENGINE.rollouts(batch).checksum()).isNotEqualTo(before);
  }

  @Test
  void changedSharedDataAndTablesAreNoticed() {
    float[] values = {0.25f, 0.5f};
    Batch batch = Batch.of(new Card(values)).omniscient();
    assertThat(ENGINE.rollouts(batch).meanScore(0, 0)).isEqualTo(0.25);
    values[0] = 0.125f;
    assertThat(ENGINE.rollouts(batch).meanScore(0, 0)).isEqualTo(0.125);
    Card.BONUS[0] = 0.5f;
    try {
      assertThat(ENGINE.rollouts(batch).meanScore(0, 0)).isEqualTo(0.625);
    } finally {
      Card.BONUS[0] = 0;
    }
  }

  @Test
  void hiddenInformationNeedsAnObserver() {
    Batch batch = Batch.of(new Card(0.25f, 0.5f));
    refuses(() -> ENGINE.rollouts(batch), "hidden information");
    refuses(() -> ENGINE.rollouts(batch.observer(2)), "seat 2, but position 0 has 2 players");
    assertThat(ENGINE.rollouts(batch.observer(0)).meanScore(0, 0)).isEqualTo(0.25);
    assertThat(ENGINE.rollouts(batch.observer(1)).meanScore(0, 0)).isEqualTo(0.5);
  }

  @Test
  void nothingToPlayIsNoError() {
    assertThat(ENGINE.rollouts(Batch.of()).positions()).isZero();
    Results none = ENGINE.rollouts(Batch.of(new ConnectFour()).rolloutsEach(0));
    assertThat(none.plies(0)).isZero();
    assertThat(none.meanScore(0, 0)).isNaN();
    assertThatThrownBy(() -> none.wins(0, 2)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> none.draws(1)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void badBatchesAreRefusedWithThePlace() {
    Game start = new ConnectFour();
    Batch two = Batch.of(start, start);
    refuses(() -> two.rolloutsEach(-1), "not -1");
    refuses(() -> two.rolloutsEach(1L << 62), "from 0 to " + (1L << 61));
    refuses(() -> two.horizon(-1), "horizon");
    refuses(() -> two.firstRollout(-1), "first rollout");
    refuses(() -> two.keys(1), "1 keys for 2 positions");
    refuses(() -> two.priors(new float[3][2][1]), "3 sets of priors for 2 positions");
    refuses(() -> ENGINE.rollouts(two.priors(new float[1][1])), "2 players, but priors for 1");
    refuses(
        () -> ENGINE.rollouts(two.priors(new float[][] {{1}, {1, 2}})), "player 1 has 2 priors");
    refuses(
        () -> ENGINE.rollouts(two.priors(new float[][][] {{{1}, {1}}, {{1}, {Float.NaN}}})),
        "prior 0 of player 1 in position 1 is NaN");
    refuses(() -> ENGINE.rollouts(Batch.of(start, null)), "position 1 is null");
    refuses(
        () -> ENGINE.submit(Batch.of(start, new Othello())).join(),
        "position 1 has another layout");
    refuses(
        () -> ENGINE.rollouts(Batch.of(new Card(0, 1), new Card(1, 0)).omniscient()),
        "position 1 differs from position 0 in the @Shared field");
  }

  @Test
  void theLowestBadPositionOfALargeBatchIsNamed() {
    List<Game> positions = positions(20_000);
    positions.set(9000, new Othello());
    positions.set(19_000, null);
    refuses(() -> ENGINE.rollouts(Batch.of(positions)), "position 9000 ");
  }

  private static void refuses(ThrowingCallable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }
}
