package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Game;
import dev.manyplay.GameCheck;
import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.compiler.optimize.Optimizer;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.state.StateLayout;
import dev.manyplay.internal.state.StateSlot;
import dev.manyplay.testing.TestDevices;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Arrays and collections that come and go in a state. */
class RecyclingTest {
  private static final int WORDS = 2048;

  @TempDir Path folder;

  private static int move(int lane, int ply) {
    return (int) ((((lane * 64L + ply) * 0x9E37_79B9_7F4A_7C15L) >>> 29) * (ply + 2 * lane + 1));
  }

  /** Returns a hash of the words after every few moves. Odd lanes go on from those words. */
  @Kernel
  static void play(int lane, StateSlot<Game> slot, long[] in, long[] out) {
    int[] words = new int[WORDS];
    for (int i = 0; i < slot.words; i++) {
      words[i] = (int) in[i];
    }
    long hash = 0;
    for (int ply = 0; ply < RandomContainerGames.PLIES; ply++) {
      if (ply == 0 || (ply % 10 == 0 && lane % 2 == 1)) {
        slot.load(words, 0);
      }
      slot.state.play(move(lane, ply));
      if (ply % 10 == 9) {
        slot.store(words, 0);
        for (int i = 0; i < slot.words; i++) {
          hash = hash * 1_000_003 + words[i];
        }
      }
    }
    out[lane] = hash;
  }

  private static long plainJava(Game game, StateLayout layout, int lane) {
    long hash = 0;
    for (int ply = 0; ply < RandomContainerGames.PLIES; ply++) {
      game.play(move(lane, ply));
      for (int word : ply % 10 == 9 ? layout.pack(game) : new int[0]) {
        hash = hash * 1_000_003 + word;
      }
    }
    return hash;
  }

  @Test
  void randomGamesAgreeWithPlainJava() throws Exception {
    int seeds = Integer.getInteger("manyplay.test.programSeeds", 1);
    for (int seed = 0; seed < seeds; seed++) {
      String source = RandomContainerGames.source(seed, seed == 0 ? 1 : 0.3);
      Class<?> type =
          Sources.compile(Files.createDirectory(folder.resolve("s" + seed)), "Containers", source);
      Game start = (Game) type.getConstructor().newInstance();
      StateLayout layout = StateLayout.of(start);
      long[] in = Arrays.stream(layout.pack(start)).asLongStream().toArray();
      long[] expected = new long[seeds > 1 ? 300 : 12];
      for (int lane = 0; lane < expected.length; lane++) {
        expected[lane] = plainJava((Game) type.getConstructor().newInstance(), layout, lane);
      }
      CompiledKernel kernel =
          CompiledKernel.compile(RecyclingTest.class, "play", new StateSlot<>(start, layout));
      assertThat(Differential.run(TestDevices.jvm(), kernel, in, expected.length))
          .as(source)
          .isEqualTo(expected);
      // A driver takes long to build such a game; CollectionTest gives it a smaller one.
      if (seeds > 1 && seed % 4 == 1) {
        assertThat(Differential.run(TestDevices.require(1).get(0), kernel, in, expected.length))
            .as(source)
            .isEqualTo(expected);
      }
      long[] out = new long[expected.length];
      Program program = kernel.image().program();
      Program run = seeds > 1 ? Optimizer.optimize(program) : program;
      for (int lane = 0; lane < out.length; lane++) {
        StrictLane.run(run, lane, in, out);
      }
      assertThat(out).as(source).isEqualTo(expected).doesNotHaveDuplicates();
    }
  }

  private GameCheck check(String members, String rule) throws Exception {
    return BoundsTest.checkSource(folder, members, rule);
  }

  @Test
  void aCheckGivesFieldsThatTradeListsOneBound() throws Exception {
    GameCheck check =
        check(
            "List<Integer> deck = new ArrayList<>(), pile = new ArrayList<>();",
            "List<Integer> more = new ArrayList<>(deck); more.add(n); deck = pile; pile = more;");
    assertThat(check.warnings())
        .singleElement()
        .asString()
        .contains("@AtMost(6) on the fields Loose.deck and Loose.pile (needed 4)")
        .doesNotContain("the method");
  }

  @Test
  void aListHasTheBoundOfTheFieldThatItIsMadeFor() throws Exception {
    GameCheck check =
        check(
            "@AtMost(7) List<Integer> deck = new ArrayList<>();",
            "List<Integer> more = new ArrayList<>(deck); more.add(n); deck = more;");
    assertThat(check.toString()).contains("went past @AtMost(7) on the field Loose.deck");
  }

  @Test
  void whatAPoolCannotKeepIsRefusedWithAdvice() throws Exception {
    GameCheck check =
        check(
            """
        @AtMost(2) List<Integer> deck = new ArrayList<>();
        @AtMost(3) List<Integer> pile = new ArrayList<>();
        int[] cells = new int[2];
        @Shared final int size = Integer.parseInt("3");
        @AtMost(2) int deal(int d) { List<Integer> old = deck; deck = new ArrayList<>(); return d == 0 ? 0 : deal(d - 1) + old.size(); }
        """,
            "deal(n & 1); if (n == 2) pile = deck; if (n == 3) pile = List.of(n); cells = new int[size];");
    assertThat(check.toString())
        .contains(
            "holds another of that kind across a call",
            "with the same @AtMost",
            "keep a copy",
            "size it by a literal");
  }
}
