package dev.manyplay.anyjava;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Copyable;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.GameCheck;
import dev.manyplay.Moves;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"UnnecessaryLambda", "ArrayAsKeyOfSetOrMap"}) // Planted faults.
class DeterminismCheckTest {
  private static final Supplier<Engine.Builder> JVM = () -> Engine.builder().devices(Devices.jvm());

  private static GameCheck check(Game game) {
    return GameCheck.run(Batch.of(game).rolloutsEach(30), JVM);
  }

  private static void assertProblem(Game game, String... words) {
    assertThat(check(game).problems()).anySatisfy(one -> assertThat(one).contains(words));
  }

  @Test
  void aSoundGamePassesAndLearnsWhyItStaysOnTheJvm() {
    for (Game game : List.of(new Piles.OnMap(), new Piles.Streamed(), new Piles.InRecord())) {
      GameCheck check = check(game);
      check.assertPassed();
      assertThat(check.warnings()).isEmpty();
      assertThat(check.jvmOnly()).isNotEmpty();
      assertThat(check.devices()).containsExactly("jvm");
    }
  }

  static final class OwnDice extends Piles.OnMap {
    final Random dice = new Random(1);
  }

  static final class Counting extends Piles.OnMap {
    static int calls;

    @Override
    public void play(int move) {
      calls++;
      super.play(move);
    }
  }

  static final class Logging extends Piles.OnMap {
    final transient List<Integer> log = new ArrayList<>();

    @Override
    public void play(int move) {
      log.add(move);
      super.play(move);
    }
  }

  static final class ByIdentity extends Piles.OnMap {
    final Set<int[]> options = new HashSet<>();

    ByIdentity() {
      IntStream.range(0, 9).forEach(move -> options.add(new int[] {move}));
    }

    @Override
    public void moves(Moves out) {
      options.stream()
          .filter(one -> stones(one[0] / 3) > one[0] % 3)
          .forEach(one -> out.add(one[0]));
    }
  }

  static final class Shallow extends Piles.OnMap implements Copyable<Shallow> {
    @Override
    public Shallow copy() {
      Shallow copy = new Shallow();
      copy.piles.putAll(piles);
      return copy;
    }
  }

  static final class Asking extends Piles.OnMap {
    @Override
    public void moves(Moves out) {
      piles.merge(9, 1, Integer::sum);
      super.moves(out);
    }
  }

  @Test
  void findsWhatWouldVaryAndNamesTheRemedy() {
    assertProblem(new OwnDice(), "OwnDice.dice is a Random", "Playout");
    assertProblem(
        new Counting(), "static Counting.calls", "Counting.play", "a field of the position");
    assertProblem(new Logging(), "Logging.log", "transient");
    assertProblem(new ByIdentity(), "but its copy lists the moves", "LinkedHashSet");
    assertProblem(new Shallow(), "but its copy has player 0", "copy()");
    assertProblem(new Asking(), "moves() changes the state: Asking.piles");
  }

  static final class Misere extends Piles.OnArray {
    @Override
    public float score(int player) {
      return 1 - super.score(player);
    }
  }

  @Test
  void holdsAPortAgainstItsOriginal() {
    Batch port = Batch.of(new Piles.OnArray()).rolloutsEach(30);
    GameCheck same = GameCheck.runAgainst(port, new Piles.OnMap(), JVM);
    same.assertPassed();
    assertThat(same.toString()).contains("30 playouts agree");
    assertThat(GameCheck.runAgainst(port, new Misere(), JVM).problems())
        .singleElement()
        .asString()
        .contains("the first scores", "after the moves");
  }
}
