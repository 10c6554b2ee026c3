package dev.manyplay.devices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.arena.Match;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Pig;
import dev.manyplay.internal.compiler.opencl.OpenClEmitter;
import dev.manyplay.internal.compiler.opencl.OpenClTarget;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Compiles kernels for AMD's GPUs, with no card, and prints what each takes. Nothing is run. */
@Tag("amd")
@EnabledIfEnvironmentVariable(named = AmdCompileTest.LIBRARIES, matches = ".+")
class AmdCompileTest {
  /** Names the folder of ROCm's device libraries. */
  static final String LIBRARIES = "MANYPLAY_AMD_BITCODE";

  @TempDir Path folder;

  @Test
  void rollouts() throws Exception {
    for (Game game : List.of(new ConnectFour(), new Pig(), new Hearts())) {
      FakeDevice device = FakeDevice.gpu("amd");
      try (Engine engine = Engines.open(device)) {
        engine.rollouts(Batch.of(game).omniscient());
      }
      compileAll(game.getClass().getSimpleName(), device);
    }
  }

  @Test
  void aMatch() throws Exception {
    FakeDevice device = FakeDevice.gpu("amd");
    try (Engine engine = Engines.open(device)) {
      Strategy search = Strategy.parse("uct:sims=8");
      engine.match(Match.of(new ConnectFour(), search, search).games(2));
    }
    compileAll("ConnectFour", device);
  }

  private void compileAll(String game, FakeDevice device) throws IOException, InterruptedException {
    assertThat(device.programs).isNotEmpty();
    for (Program program : device.programs) {
      assertThat(program.needsDoubles()).as("%s needs double", program.name()).isFalse();
      compile(game, program, "gfx1030", true);
      // Ryzen's Vega graphics flush denormals.
      compile(game, program, "gfx90c", false);
    }
  }

  private void compile(String game, Program program, String chip, boolean denormals)
      throws IOException, InterruptedException {
    OpenClTarget target = new OpenClTarget(true, denormals, 64, 0, 8 << 10, true);
    Path source =
        Files.writeString(folder.resolve("k.cl"), OpenClEmitter.emit(program, target).text());
    Path assembly = folder.resolve("k.s");
    Path log = folder.resolve("k.log");
    long started = System.nanoTime();
    Process clang =
        new ProcessBuilder(
                "clang-15",
                "-S",
                "-O3",
                "-w",
                "-target",
                "amdgcn-amd-amdhsa",
                "-mcpu=" + chip,
                "--rocm-device-lib-path=" + System.getenv(LIBRARIES),
                "-cl-fp32-correctly-rounded-divide-sqrt",
                denormals ? "-cl-std=CL1.2" : "-cl-denorms-are-zero",
                "-o",
                assembly.toString(),
                source.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    int status = clang.waitFor();
    assertThat(status).as(Files.readString(log)).isZero();
    String text = Files.readString(assembly);
    System.out.printf(
        "%s %s on %s: %d registers, %d bytes of scratch, built in %.1f s%n",
        game,
        program.name(),
        chip,
        figure(text, "vgpr_count"),
        figure(text, "private_segment_fixed_size"),
        (System.nanoTime() - started) / 1e9);
  }

  private static int figure(String assembly, String name) {
    Matcher found = Pattern.compile("\\." + name + ": +(\\d+)").matcher(assembly);
    assertThat(found.find()).as(name).isTrue();
    return Integer.parseInt(found.group(1));
  }
}
