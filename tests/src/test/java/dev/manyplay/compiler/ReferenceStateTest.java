package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.GameCheck;
import dev.manyplay.Moves;
import dev.manyplay.Rules;
import dev.manyplay.States;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.state.StateLayout;
import dev.manyplay.internal.state.StateSlot;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** States whose references are null, or change between units and shared definitions. */
@SuppressWarnings({"NullAway", "ReferenceEquality"})
class ReferenceStateTest {
  private static final int[] FIRST = StateLayout.of(start()).pack(start());

  private record Card(String name, int cost) {}

  private static class Unit {
    final @Nullable Card badge;
    int health;
    @Nullable Unit target;

    Unit(int health, @Nullable Card badge) {
      this.health = health;
      this.badge = badge;
    }

    int damage() {
      return badge == null ? 1 : badge.cost();
    }
  }

  private static final class Archer extends Unit {
    Archer() {
      super(9, null);
    }

    @Override
    int damage() {
      return health & 3;
    }
  }

  @Rules(players = 2, maxMoves = 24, maxPlies = 20)
  static final class Skirmish implements Game {
    private static final List<Card> DECK =
        List.of(new Card("jab", 1), new Card("cut", 2), new Card("jab", 1));
    private static final Card JOKER = new Card("joker", 5);

    private final String title;
    private final List<Integer> bonuses;
    private final Unit[] units = {new Unit(7, null), new Archer(), new Unit(8, new Card("own", 3))};
    private final Unit[][] board = {{units[0], null}, {units[2], units[1]}};
    private final Card[] hand = {DECK.get(0), JOKER, null};
    private final int[] even = {1, 2};
    private final int[] odd = {3, 4};
    private int[] current = even;
    private int[] neverAssigned = {5};
    private @Nullable Card last;
    private String phase = "start";
    private int plies;
    private int sum;

    Skirmish(String title, List<Integer> bonuses) {
      this.title = title;
      this.bonuses = bonuses;
    }

    @Override
    public int player() {
      return plies & 1;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < 24; move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      int pick = move / 8;
      Unit unit = units[pick];
      switch (move % 8) {
        case 0 -> unit.target = board[plies & 1][pick & 1];
        case 1 -> {
          board[pick & 1][plies & 1] = unit.target;
          unit.target = unit;
        }
        case 2 -> hand[plies % 3] = DECK.get(pick);
        case 3 -> {
          last = hand[pick];
          hand[pick] = null;
          phase = last == null ? "empty" : last.name();
        }
        case 4 -> Optional.ofNullable(unit.target).ifPresent(hit -> hit.health -= unit.damage());
        case 5 -> {
          current = current == even ? odd : even;
          current[pick & 1] += neverAssigned[0]++;
        }
        case 6 -> System.arraycopy(hand, 0, hand, 1, pick);
        default -> Arrays.fill(board[pick & 1], pick == 2 ? null : unit);
      }
      plies++;
      sum =
          sum * 31
              + unit.health
              + current[0]
              + bonuses.get(pick & 1)
              + (phase.equals(title) ? 3 : 0)
              + (last == DECK.get(0) ? 5 : 0)
              + (DECK.get(0).equals(hand[pick]) ? 7 : 0)
              + (board[0][1] == unit.target ? 11 : 0)
              + (board[1][0] instanceof Archer ? 13 : 0);
    }

    @Override
    public boolean isOver() {
      return plies >= 20;
    }

    @Override
    public float score(int player) {
      return ((sum >>> (8 * player)) & 255) / 256f;
    }
  }

  private static Skirmish start() {
    return new Skirmish("jab", List.of(1, 1000));
  }

  private static int move(long seed, int ply) {
    return (int) (((seed * 64 + ply) * 0x9E37_79B9_7F4A_7C15L) >>> 40) % 24;
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void rolloutsFromEveryPlyAgreeWithPlainJava(Adapter device) {
    List<Skirmish> positions = new ArrayList<>();
    Skirmish game = start();
    for (int ply = 0; ply < 20; ply++) {
      positions.add(States.copy(game));
      game.play(move(1, ply));
    }
    try (Engine engine = Engines.open(device)) {
      Batch batch = Batch.of(positions).rolloutsEach(40);
      assertThat(engine.rollouts(batch).report().failures()).isEmpty();
      assertThat(GameCheck.differenceFromPlainJava(batch, engine)).isEmpty();
    }
  }

  @Kernel
  static void pack(int lane, StateSlot<Skirmish> slot, long[] in, long[] out) {
    slot.load(FIRST, 0);
    int[] words = new int[slot.words];
    long digest = 0;
    for (int ply = 0; ply < 20; ply++) {
      slot.state.play(move(lane, ply));
      slot.store(words, 0);
      slot.load(FIRST, 0);
      slot.load(words, 0);
      for (int word : words) {
        digest = digest * 31 + word;
      }
    }
    out[lane] = digest;
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void everyBackendPacksReferencesAsTheHostDoes(Adapter device) {
    StateSlot<Skirmish> slot = new StateSlot<>(start());
    long[] out =
        Differential.check(device, ReferenceStateTest.class, "pack", new long[4 * 200], slot);
    assertThat(out).doesNotContain(Differential.THREW);
  }

  @Test
  void copiesFollowTheirOwnUnitsAndLeaveTheOriginal() {
    for (int seed = 0; seed < 30; seed++) {
      Skirmish plain = start();
      Skirmish copied = start();
      for (int ply = 0; ply < 20; ply++) {
        Skirmish before = copied;
        long hash = States.hash(before);
        copied = start();
        States.copyInto(States.copy(before), copied);
        copied.play(move(seed, ply));
        plain.play(move(seed, ply));
        assertThat(States.hash(before)).isEqualTo(hash);
      }
      assertThat(copied.sum).isEqualTo(plain.sum);
      assertThat(States.hash(copied)).isEqualTo(States.hash(plain));
    }
  }

  @Test
  void aKernelServesNoPositionWithOtherTextsOrLists() {
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      for (Skirmish game :
          List.of(
              start(), new Skirmish("cut", List.of(1, 1000)), new Skirmish("jab", List.of(1, 2)))) {
        assertThat(GameCheck.differenceFromPlainJava(Batch.of(game).rolloutsEach(50), engine))
            .isEmpty();
      }
    }
  }

  @Test
  void aReferenceToAStrangerIsNamed() {
    StateLayout layout = StateLayout.of(start());
    Skirmish game = start();
    game.units[0].target = new Archer();
    assertThatThrownBy(() -> layout.pack(game))
        .hasMessageContaining("Skirmish.units[0].target refers to an object");
  }
}
