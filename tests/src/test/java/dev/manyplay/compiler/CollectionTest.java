package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.GameCheck;
import dev.manyplay.States;
import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.compiler.optimize.Optimizer;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.state.StateLayout;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("tornado")
class CollectionTest {
  private static final int WORDS = 2048;

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void randomProgramsAgreeWithTheJdk(Adapter device) throws IOException {
    int cases = RandomCollectionPrograms.CASES;
    int seeds = Integer.getInteger("manyplay.test.programSeeds", 1);
    // A driver takes long to build every statement, so the interpreter below runs the rest.
    double share = seeds > 1 || device.facts().id().equals("jvm") ? 1 : 0.25;
    long[] in =
        Differential.inputs(cases, LongStream.range(0, 50).map(n -> n * n * 7919).toArray());
    for (int seed = 0; seed < seeds; seed++) {
      Path own = Files.createDirectory(folder.resolve("seed" + seed));
      Class<?> programs =
          Sources.compile(own, "Programs", RandomCollectionPrograms.source(seed, share));
      long[] out = Differential.check(device, programs, "run", in);
      int each = out.length / cases;
      for (int which = 0; which < cases; which++) {
        assertThat(Arrays.stream(out, which * each, (which + 1) * each).distinct().count())
            .as("results of case %d", which)
            .isGreaterThan(20);
      }
    }
  }

  @Test
  void everyStatementKeepsItsMeaningWhereUnwrittenMemoryHoldsJunk() throws IOException {
    long[] in =
        Differential.inputs(
            RandomCollectionPrograms.CASES,
            LongStream.range(0, 12).map(n -> n * n * 7919).toArray());
    Class<?> programs = Sources.compile(folder, "Programs", RandomCollectionPrograms.source(1, 1));
    Program optimized =
        Optimizer.optimize(CompiledKernel.compile(programs, "run").image().program());
    long[] out = new long[in.length / 4];
    Arrays.fill(out, Differential.THREW);
    for (int lane = 0; lane < out.length; lane++) {
      StrictLane.run(optimized, lane, in, out);
    }
    assertThat(out).isEqualTo(Differential.callDirectly(programs, "run", in, new Object[0]));
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void bothEndsOfAList(Adapter device) throws IOException {
    assumeTrue(Runtime.version().feature() >= 21, "these methods came with Java 21");
    String source =
        """
        import java.util.*;
        class Ends {
          @dev.manyplay.AtMost(4) @dev.manyplay.internal.kernel.Kernel
          static void run(int lane, long[] in, long[] out) {
            List<Long> list = new ArrayList<>();
            if (in[4 * lane + 1] > 0) { list.addLast(in[4 * lane + 1]); list.addFirst(7L); }
            if (in[4 * lane + 2] > 1) { list.addFirst(in[4 * lane + 2]); list.addLast(9L); }
            out[lane] = list.getFirst() * 1000 + list.removeLast() * 100 + list.getLast() * 10 + list.removeFirst();
          }
        }
        """;
    Differential.check(
        device, Sources.compile(folder, "Ends", source), "run", Differential.inputs(1, 0, 1, 2, 3));
  }

  /** Plays some moves, and passes the state through its words after each. Returns their hash. */
  @Kernel
  static void playAndPack(int lane, Simulator simulator, long[] in, long[] out) {
    int[] words = new int[WORDS];
    for (int i = 0; i < simulator.slot.words; i++) {
      words[i] = (int) in[4 * out.length + i];
    }
    simulator.random.family(1, 0);
    simulator.random.start(lane);
    for (int ply = 0; ply < in[4 * lane]; ply++) {
      simulator.slot.load(words, 0);
      simulator.play(simulator.game.pickMove(simulator.playout));
      simulator.slot.store(words, 0);
    }
    long hash = 0;
    for (int i = 0; i < simulator.slot.words; i++) {
      hash = hash * 1_000_003 + words[i];
    }
    out[lane] = hash;
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void aStateIsPackedAsTheHostPacksPlainJava(Adapter device) {
    int lanes = 200;
    StateLayout layout = StateLayout.of(new Menagerie());
    int[] start = layout.pack(new Menagerie());
    long[] in = new long[4 * lanes + start.length];
    Arrays.setAll(in, i -> i < 4 * lanes ? i / 4 % (Menagerie.PLIES + 1) : start[i - 4 * lanes]);
    long[] expected = new long[lanes];
    for (int lane = 0; lane < lanes; lane++) {
      Simulator plain = new Simulator(new Menagerie(), layout);
      plain.random.family(1, 0);
      plain.random.start(lane);
      for (int ply = 0; ply < in[4 * lane]; ply++) {
        plain.play(plain.game.pickMove(plain.playout));
      }
      int[] words = layout.pack(plain.game);
      Menagerie unpacked = new Menagerie();
      layout.unpack(words, 0, unpacked);
      assertThat(States.hash(unpacked)).isEqualTo(States.hash(plain.game));
      expected[lane] =
          Arrays.stream(words).asLongStream().reduce(0, (hash, word) -> hash * 1_000_003 + word);
    }
    CompiledKernel kernel =
        CompiledKernel.compile(CollectionTest.class, "playAndPack", new Simulator(new Menagerie()));
    assertThat(Differential.run(device, kernel, in, lanes)).isEqualTo(expected);
    assertThat(Arrays.stream(expected).distinct().count()).isGreaterThan(lanes / 2);
  }

  @Test
  void aBatchMayMixPositionsFromAnyPlyAndEachCanBeSavedAndSearched() {
    Game[] positions = new Game[Menagerie.PLIES];
    Menagerie game = new Menagerie();
    SplittableRandom random = new SplittableRandom(3);
    for (int ply = 0; ply < positions.length; ply++) {
      int[] legal = Simulator.legalMoves(game);
      game.play(legal[random.nextInt(legal.length)]);
      positions[positions.length - 1 - ply] = States.copy(game);
    }
    long hash = States.hash(positions[9]);
    Menagerie loaded = States.load(new Menagerie(), States.save(new Menagerie(), positions[9]));
    assertThat(States.hash(loaded)).isEqualTo(hash);
    // An original beside copies, whose constant lists must be of the same classes.
    positions[positions.length - 1] = new Menagerie();
    try (Engine engine = Engine.open(Devices.jvm())) {
      Batch batch = Batch.of(positions).rolloutsEach(10);
      assertThat(engine.rollouts(batch).report().failures()).isEmpty();
      assertThat(GameCheck.differenceFromPlainJava(batch, engine)).isEmpty();
      assertThat(Simulator.legalMoves(positions[9]))
          .contains(engine.search(positions[9], Strategy.parse("uct:rollouts=200")).move());
    }
    assertThat(States.hash(positions[9])).isEqualTo(hash);
  }
}
