package dev.manyplay.devices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.arena.Match;
import dev.manyplay.cli.swarm.StandardScene;
import dev.manyplay.games.Bazaar;
import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Hex;
import dev.manyplay.games.HexWithSwap;
import dev.manyplay.games.Othello;
import dev.manyplay.games.Pig;
import dev.manyplay.games.Yinsh;
import dev.manyplay.internal.compiler.opencl.OpenClEmitter;
import dev.manyplay.internal.compiler.opencl.OpenClTarget;
import dev.manyplay.internal.compiler.optimize.Optimizer;
import dev.manyplay.internal.ir.HandWritten;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.learn.Training;
import dev.manyplay.search.Strategy;
import dev.manyplay.swarm.Swarm;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles kernels for other vendors' GPUs, with no card, and prints what each takes. */
@Tag("cross-compile")
@EnabledIf("dev.manyplay.devices.CrossCompiler#isAnyInstalled")
class CrossCompileTest {
  /** When this is set, all kernels are compiled, and not only a few. */
  private static final String ALL = "MANYPLAY_ALL_KERNELS";

  /** Many kernels are the same for every game. */
  private static final Set<String> COMPILED = new HashSet<>();

  @TempDir Path folder;

  static Stream<Game> games() {
    Stream<Game> all =
        Stream.of(
            new ConnectFour(),
            new Pig(),
            new Hearts(),
            new Othello(),
            new Hex(),
            new HexWithSwap(),
            new Yinsh(),
            new Bazaar(),
            new Clans());
    return System.getenv(ALL) == null ? all.limit(3) : all;
  }

  static Stream<Game> matchGames() {
    return System.getenv(ALL) == null ? games().limit(1) : games();
  }

  @ParameterizedTest
  @MethodSource("games")
  void rollouts(Game game) throws Exception {
    compileAll(
        game.getClass().getSimpleName(), engine -> engine.rollouts(Batch.of(game).omniscient()));
  }

  @ParameterizedTest
  @MethodSource("matchGames")
  void aMatch(Game game) throws Exception {
    Strategy search = Strategy.parse("uct:sims=2");
    compileAll(
        game.getClass().getSimpleName() + " match",
        engine -> engine.match(Match.of(game, search, search).games(2)));
  }

  @Test
  @EnabledIfEnvironmentVariable(named = ALL, matches = ".*")
  void training() throws Exception {
    Training run = Training.of(new ConnectFour()).games(64).simulations(2).width(64).depth(1);
    compileAll("training", engine -> engine.train(run.rounds(1)).join());
  }

  @Test
  @EnabledIfEnvironmentVariable(named = ALL, matches = ".*")
  void aSwarm() throws Exception {
    compileAll(
        "swarm",
        engine -> {
          try (Swarm swarm = StandardScene.BLOCKS.build(40, 0).open(engine)) {
            swarm.step();
          }
        });
  }

  private void compileAll(String subject, Consumer<Engine> work)
      throws IOException, InterruptedException {
    FakeDevice device = FakeDevice.gpu("card");
    try (Engine engine = Engines.open(device)) {
      work.accept(engine);
    }
    assertThat(device.programs).isNotEmpty();
    for (Program program : List.copyOf(device.programs)) {
      assertThat(program.needsDoubles()).as("%s needs double", program.name()).isFalse();
      for (CrossCompiler compiler : CrossCompiler.installed()) {
        String text = source(program, compiler);
        if (COMPILED.add(compiler + text)) {
          String needs = compiler.compile(Files.writeString(folder.resolve("k.cl"), text));
          System.out.printf("%s %s on %s: %s%n", subject, program.name(), compiler.chip(), needs);
        }
      }
    }
  }

  private static String source(Program program, CrossCompiler compiler) {
    if (program.isHandWritten()) {
      return program.handWritten().stream()
          .filter(variant -> variant.suits() != HandWritten.Suits.NVIDIA)
          .findFirst()
          .orElseThrow()
          .text();
    }
    OpenClTarget target =
        new OpenClTarget(true, compiler.keepsDenormals(), 64, 0, 8 << 10, true, false);
    return OpenClEmitter.emit(Optimizer.optimize(program), target).text();
  }
}
