package dev.manyplay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class StatesTest {
  private static final int MOVES = 9;

  record Terrain(int height) {}

  abstract static class Base implements Game {
    private long hidden;

    long bump() {
      hidden += 1L << 40;
      return hidden;
    }
  }

  /** Each move changes a field of another kind. */
  @Rules(players = 1, maxMoves = MOVES, maxPlies = 99)
  static final class Everything extends Base {
    @Shared final int[] map = {1, 2, 3};
    final Terrain terrain = new Terrain(4);
    final transient List<String> log = new ArrayList<>();
    final Unit[] units = {new Unit(), new Unit()};
    final short[][] grid;
    final TimeUnit[] enums = new TimeUnit[2];
    final double[] doubles = new double[1];
    boolean flag;
    char letter;
    float real;

    final class Unit {
      byte health;

      void hurt() {
        health--;
        letter++;
      }
    }

    Everything(int rows) {
      grid = new short[rows][2];
    }

    @Override
    public void play(int move) {
      switch (move) {
        case 0 -> bump();
        case 1, 2 -> units[move - 1].hurt();
        case 3 -> grid[1][1]--;
        case 4 -> enums[1] = enums[1] == null ? TimeUnit.NANOSECONDS : TimeUnit.DAYS;
        case 5 -> doubles[0] += 0.1;
        case 6 -> flag = !flag;
        case 7 -> letter--;
        default -> real -= 1.5f;
      }
    }

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      out.add(7, 0);
      out.add(2);
    }

    @Override
    public boolean isOver() {
      return flag;
    }

    @Override
    public float score(int player) {
      return 0;
    }
  }

  @Property(seed = "1", tries = 100)
  void copiesHoldTheSameState(
      @ForAll @Size(max = 12) List<@IntRange(max = MOVES - 1) Integer> moves) {
    Everything game = new Everything(2);
    moves.forEach(game::play);
    Everything overwritten = new Everything(2);
    overwritten.play(4);
    States.copyInto(game, overwritten);
    for (Everything copy : List.of(States.copy(game), overwritten)) {
      assertThat(copy).usingRecursiveComparison().isEqualTo(game);
      assertThat(States.hash(copy)).isEqualTo(States.hash(game));
    }
  }

  @Test
  void aCopyIsIndependentAndEveryFieldReachesTheHash() {
    Everything game = new Everything(2);
    long start = States.hash(game);
    Set<Long> hashes = new HashSet<>(Set.of(start));
    for (int move = 0; move < MOVES; move++) {
      Everything copy = States.copy(game);
      copy.play(move);
      hashes.add(States.hash(copy));
    }
    assertThat(hashes).hasSize(MOVES + 1);
    assertThat(States.hash(game)).isEqualTo(start);
  }

  @Test
  void sharedAndTransientDataIsNotCopied() {
    Everything game = new Everything(2);
    Everything copy = States.copy(game);
    assertThat(copy.map).isSameAs(game.map);
    assertThat(copy.terrain).isSameAs(game.terrain);
    assertThat(copy.log).isSameAs(game.log);
  }

  @Test
  void everyNanHashesAlike() {
    Everything one = new Everything(2);
    Everything other = new Everything(2);
    one.real = Float.NaN;
    other.real = Float.intBitsToFloat(0xFFC0_0123);
    assertThat(States.hash(one)).isEqualTo(States.hash(other));
  }

  @Test
  void copyingIntoAnotherShapeNamesTheFieldAndChangesNothing() {
    Everything target = new Everything(3);
    target.play(7);
    assertThatThrownBy(() -> States.copyInto(new Everything(2), target))
        .hasMessage("Everything.grid has length 3, not 2");
    assertThat(target.letter).isEqualTo(Character.MAX_VALUE);
  }

  @Test
  void aliasingIsFoundInAnyInstance() {
    Everything game = new Everything(2);
    States.hash(game);
    game.units[1] = game.units[0];
    Everything copy = States.copy(game);
    assertThat(copy.units[1]).isSameAs(copy.units[0]).isNotSameAs(game.units[0]);
    assertThatThrownBy(() -> States.copyInto(new Everything(2), game))
        .hasMessageContaining("Everything.units[1] is the same object as Everything.units[0]");
  }

  @Test
  void aZeroWeightMoveIsLegalUntilTheGameEnds() {
    Everything game = new Everything(2);
    assertThat(States.legalMoves(game)).containsExactly(7, 2);
    game.play(6);
    assertThat(States.legalMoves(game)).isEmpty();
  }
}
