package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Results;
import dev.manyplay.games.Bazaar;
import dev.manyplay.games.Clans;
import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.compiler.optimize.Optimizer;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.rollout.Rollouts;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OptimizerTest {
  private static final int PROGRAMS = 4;
  private static final long[] VALUES = {0, 1, -3, 6, 77, 1002, -98_765, 0x7FFF_FFFF};

  @TempDir Path folder;

  private Class<?> programs(int seed) throws IOException {
    Path own = Files.createDirectory(folder.resolve("seed" + seed));
    return Sources.compile(own, "Programs", RandomArrayPrograms.source(seed, PROGRAMS));
  }

  /** Run more with {@code -Dmanyplay.test.programSeeds=100}. */
  @Test
  void randomProgramsKeepTheirMeaningThroughEveryPass() throws IOException {
    long[] in = Differential.inputs(PROGRAMS, VALUES);
    Set<String> changes = new HashSet<>();
    for (int seed = 0; seed < Integer.getInteger("manyplay.test.programSeeds", 8); seed++) {
      Class<?> programs = programs(seed);
      long[] expected = Differential.callDirectly(programs, "run", in, new Object[0]);
      Program lowered = CompiledKernel.compile(programs, "run").image().program();
      for (int inlinedCost : new int[] {Integer.MAX_VALUE, 0}) {
        Program optimized = Optimizer.optimize(lowered, inlinedCost, Optimizer.UNROLLED_COST);
        long[] out = new long[expected.length];
        Arrays.fill(out, Differential.THREW);
        for (int lane = 0; lane < out.length; lane++) {
          StrictLane.run(optimized, lane, in, out);
        }
        assertThat(out).as("seed %d, inlined up to %d", seed, inlinedCost).isEqualTo(expected);
        noteChanges(lowered, optimized, changes);
      }
    }
    assertThat(changes)
        .contains("bits", "INT to BYTE", "INT to SHORT", "registers", "shared", "not zeroed")
        .contains("zeroed", "unrolled", "fewer checks", "subroutines");
  }

  private static void noteChanges(Program lowered, Program optimized, Set<String> changes) {
    for (Memory old : lowered.privateArrays()) {
      Memory now =
          optimized.memories().stream()
              .filter(m -> m.name().equals(old.name()))
              .findAny()
              .orElse(null);
      if (now == null) {
        changes.add(old.length() <= 4 ? "registers" : "gone");
      } else {
        changes.add(now.length() < old.length() ? "bits" : old.kind() + " to " + now.kind());
      }
    }
    for (Statement statement : optimized.statements()) {
      if (statement instanceof Statement.Clear clear) {
        changes.add(clear.count() == 0 ? "not zeroed" : "zeroed");
        changes.add(
            clear.count() > 0 && clear.count() < clear.memory().length() ? "shared" : "own");
      }
    }
    Program rolled = Optimizer.optimize(lowered, Integer.MAX_VALUE, 0);
    changes.add(checks(rolled) < checks(lowered) ? "fewer checks" : "as many checks");
    if (!optimized.subroutines().isEmpty()) {
      changes.add("subroutines");
    } else if (backEdges(optimized) < backEdges(rolled)) {
      changes.add("unrolled");
    }
  }

  private static long checks(Program program) {
    return program.statements().stream().filter(Statement.Check.class::isInstance).count();
  }

  private static int backEdges(Program program) {
    int count = 0;
    for (int i = 0; i < program.blocks().size(); i++) {
      for (int target : program.blocks().get(i).exit().targets()) {
        count += target <= i ? 1 : 0;
      }
    }
    return count;
  }

  @Tag(TestDevices.TAG)
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void subroutinesReachArraysInEveryKindOfMemory(Adapter device) throws IOException {
    List<String> settings = List.of("inlinedCost", "localBytes", "privateBytes");
    settings.forEach(name -> System.setProperty("manyplay.opencl." + name, "48"));
    try {
      Differential.check(device, programs(1), "run", Differential.inputs(PROGRAMS, VALUES));
    } finally {
      settings.forEach(name -> System.clearProperty("manyplay.opencl." + name));
    }
  }

  private static Program optimized(Game game) {
    return Optimizer.optimize(Rollouts.kernel(game).image().program());
  }

  @Test
  void goKeepsOneStackOfBytesAndNeverZeroesIt() throws Exception {
    Program go = optimized(PortedGames.go(folder));
    assertThat(go.privateArrays())
        .as("the board, the moves, their weights and the stack")
        .extracting(Memory::kind)
        .containsExactlyInAnyOrder(Kind.BYTE, Kind.BYTE, Kind.INT, Kind.BYTE);
    assertThat(go.statements())
        .filteredOn(Statement.Clear.class::isInstance)
        .isNotEmpty()
        .allMatch(clear -> ((Statement.Clear) clear).count() == 0);
  }

  @Test
  void theDeckBuildersListsTakeLittleMoreMemoryThanArrays() {
    Program lists = optimized(new Bazaar());
    assertThat(lists.privateBytes()).isLessThanOrEqualTo(192);
    assertThat(lists.statements())
        .noneMatch(each -> each instanceof Statement.Check check && check.implied());
  }

  @Test
  void aBundledGameStaysAsItWasLowered() {
    Program clans = Rollouts.kernel(new Clans()).image().program();
    assertThat(Optimizer.optimize(clans)).isSameAs(clans);
  }

  @Test
  void goGivesTheJvmsResults() throws Exception {
    Batch batch = Batch.of(PortedGames.go(folder)).rolloutsEach(100).seed(3);
    try (Engine device = Engines.open(TestDevices.require(1).get(0));
        Engine jvm = Engine.open(Devices.jvm())) {
      Results results = device.rollouts(batch);
      assertThat(results.report().failures()).isEmpty();
      assertThat(results.checksum()).isEqualTo(jvm.rollouts(batch).checksum());
    }
  }
}
