package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.ExactMath;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Results;
import dev.manyplay.Rules;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.testing.TestDevices;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Games as users write them give, on every device, what plain calls of their methods give. */
@SuppressWarnings({"EnumOrdinal", "NarrowingCompoundAssignment"}) // Users write these.
class OwnGameTest {
  interface Alternating extends Game {
    int ply();

    @Override
    default int player() {
      return ply() % 2;
    }
  }

  @Rules(players = 2, maxMoves = 16, maxPlies = 40)
  abstract static class Timed implements Alternating {
    short ply;

    @Override
    public int ply() {
      return ply;
    }

    @Override
    public boolean isOver() {
      return ply == 40;
    }

    @Override
    public void play(int move) {
      apply(move);
      ply++;
    }

    abstract void apply(int move);
  }

  enum Heading {
    NORTH(0, -1),
    EAST(1, 0),
    SOUTH(0, 1),
    WEST(-1, 0);

    final int dx;
    final int dy;

    Heading(int dx, int dy) {
      this.dx = dx;
      this.dy = dy;
    }
  }

  enum Ground {
    GRASS,
    MUD,
    ROCK
  }

  static final class Unit {
    byte x;
    byte y;
    char kind = 'k';
    boolean tired;
    float health = 3;
    Heading facing = Heading.NORTH;
  }

  /** Units walk, trample the ground, and hurt whom they meet. */
  static final class Skirmish extends Timed {
    private final Ground[][] ground = new Ground[5][5];
    private final Unit[][] armies = new Unit[2][3];

    Skirmish() {
      for (int square = 0; square < 25; square++) {
        ground[square / 5][square % 5] = square % 7 == 3 ? Ground.ROCK : Ground.GRASS;
      }
      for (int i = 0; i < 6; i++) {
        armies[i / 3][i % 3] = new Unit();
        armies[i / 3][i % 3].x = (byte) (1 + i % 3);
        armies[i / 3][i % 3].y = (byte) (1 + i / 3 * 2);
      }
    }

    @Override
    public void moves(Moves out) {
      for (int i = 0; i < 3; i++) {
        Unit unit = armies[player()][i];
        for (Heading heading : Heading.values()) {
          float keenness = heading == unit.facing ? 1.5f : 0.5f;
          out.add(4 * i + heading.ordinal(), ExactMath.pow(unit.health, keenness));
        }
      }
    }

    @Override
    void apply(int move) {
      Unit unit = armies[player()][move / 4];
      unit.facing = Heading.values()[move % 4];
      unit.x = (byte) Math.floorMod(unit.x + unit.facing.dx, 5);
      unit.y = (byte) Math.floorMod(unit.y + unit.facing.dy, 5);
      unit.tired = ground[unit.y][unit.x] != Ground.GRASS;
      ground[unit.y][unit.x] =
          switch (ground[unit.y][unit.x]) {
            case GRASS, MUD -> Ground.MUD;
            case ROCK -> Ground.GRASS;
          };
      for (Unit enemy : armies[1 - player()]) {
        if (enemy.x == unit.x && enemy.y == unit.y) {
          enemy.health *= ExactMath.exp(unit.tired ? -0.2f : ('j' - unit.kind++) / 3f);
        }
      }
    }

    @Override
    public float score(int player) {
      float lead = 0;
      for (int i = 0; i < 3; i++) {
        lead += ExactMath.log(armies[player][i].health / armies[1 - player][i].health);
      }
      return 0.5f + ExactMath.tanh(lead) / 2;
    }
  }

  /** Moves scatter changes over a large state, and the score reads all of it. */
  static final class Sprawl extends Timed {
    private final byte[] cells;

    Sprawl(int stateBytes) {
      cells = new byte[stateBytes - Short.BYTES];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = (byte) ((i * i) >> 3);
      }
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < 16; move++) {
        out.add(move);
      }
    }

    @Override
    void apply(int move) {
      cells[cells.length - 1 - move * 4093] += cells[ply * 1601 + move];
    }

    @Override
    public float score(int player) {
      int hash = player;
      for (byte cell : cells) {
        hash = 31 * hash + cell;
      }
      return (hash >>> 8) * 0x1p-24f;
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void objectsEnumsAndInheritanceRun(Adapter device) {
    assertPlaysAsWritten(Skirmish::new, device, 301);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void aStateOf64KibibytesRuns(Adapter device) {
    assertPlaysAsWritten(() -> new Sprawl(65_536), device, 131);
  }

  @Test
  void aLargerStateIsRefusedWithItsSize() {
    assertThatThrownBy(() -> Engine.kernelSource(new Sprawl(65_537)))
        .isInstanceOf(UnsupportedGameException.class)
        .hasMessageContaining("65537 bytes");
  }

  private static void assertPlaysAsWritten(Supplier<Game> start, Adapter device, int rollouts) {
    long expected = 0;
    for (int rollout = 0; rollout < rollouts; rollout++) {
      Simulator simulator = new Simulator(start.get());
      simulator.random.family(5, 0);
      simulator.random.start(rollout);
      simulator.playOut(Simulator.NO_HORIZON);
      expected += simulator.score(0);
    }
    try (Engine engine = TestEngines.on(device)) {
      Results results = engine.rollouts(Batch.of(start.get()).rolloutsEach(rollouts).seed(5));
      assertThat(results.report().failures()).isEmpty();
      assertThat(results.scoreSum(0, 0)).isEqualTo(expected);
    }
  }
}
