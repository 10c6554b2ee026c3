package dev.manyplay.benchmarks;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Results;
import dev.manyplay.compiler.PortedGames;
import dev.manyplay.testing.ArrayConnectFour;
import dev.manyplay.testing.MailboxChess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * The cold first batch and the playouts a second of games in ordinary Java, on the first OpenCL
 * device, which is a GPU where there is one. Arguments: any of {@code go9}, {@code tactics}, {@code
 * array4} and {@code chess}; by default all.
 */
public final class OrdinaryBenchmark {
  private static final int CHECKED = 257;

  private OrdinaryBenchmark() {}

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    // New build options miss both Manyplay's cache and the driver's.
    System.setProperty("manyplay.opencl.options", "-DCOLD=" + System.nanoTime());
    Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "ported");
    List<String> all = List.of("go9", "tactics", "array4", "chess");
    try (Engine device = Engine.open(Devices.of("opencl:0"));
        Engine jvm = Engine.open(Devices.jvm())) {
      for (String name : arguments.length == 0 ? all : List.of(arguments)) {
        measure(name, Batch.of(game(name, folder)).omniscient().seed(1), device, jvm);
      }
    }
  }

  private static Game game(String name, Path folder)
      throws IOException, ReflectiveOperationException {
    return switch (name) {
      case "go9" -> PortedGames.go(folder);
      case "tactics" -> PortedGames.tactics(folder);
      case "array4" -> new ArrayConnectFour();
      case "chess" -> new MailboxChess();
      default -> throw new IllegalArgumentException("no game is called " + name);
    };
  }

  private static void measure(String name, Batch batch, Engine device, Engine jvm) {
    long start = System.nanoTime();
    Results actual = device.rollouts(batch.rolloutsEach(CHECKED));
    double coldSeconds = (System.nanoTime() - start) / 1e9;
    if (!actual.report().failures().isEmpty()
        || actual.checksum() != jvm.rollouts(batch.rolloutsEach(CHECKED)).checksum()) {
      throw new AssertionError(name + " differs from the JVM: " + actual.report());
    }
    System.out.printf(
        Locale.ROOT,
        "%-7s on %s: cold first batch %.1f s, checksum %016x as on the JVM, ",
        name,
        actual.report().devices().get(0).name(),
        coldSeconds,
        actual.checksum());
    System.out.printf(Locale.ROOT, "%.4f M/s%n", rate(device, batch) / 1e6);
  }

  /** Times about a second's playouts, since these last so long that fewer leave a GPU idle. */
  private static double rate(Engine engine, Batch batch) {
    long rollouts = 1000;
    double seconds = 0;
    while (seconds < 0.3) {
      rollouts *= 3;
      seconds = GamesBenchmark.seconds(engine, batch.rolloutsEach(rollouts));
    }
    rollouts = (long) (rollouts * Math.max(1, 1.2 / seconds));
    return rollouts / GamesBenchmark.seconds(engine, batch.rolloutsEach(rollouts));
  }
}
