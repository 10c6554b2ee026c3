package dev.manyplay.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Results;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Plays one batch on a free GPU, and again while a second process holds all of its memory: once on
 * an engine that was opened before that, and once on a new one. Run it on a card that nobody else
 * is using.
 */
public final class FullCard {
  private static final Batch BATCH = Batch.of(new ConnectFour()).rolloutsEach(100_000_000);

  private FullCard() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Adapter gpu =
        TestDevices.usable("opencl").stream()
            .filter(one -> one.facts().gpu())
            .findFirst()
            .orElseThrow();
    if (args.length > 0) {
      fill(gpu);
      return;
    }
    Engine.Builder builder =
        Engine.builder()
            .devices(Devices.of(gpu.facts().id()))
            .cacheFolder(TestDevices.cacheFolder());
    long expected;
    try (Engine engine = builder.open()) {
      expected = play("free card", engine);
    }
    try (Engine early = builder.open()) {
      early.prepare(new ConnectFour()).join();
      Process filler = startFiller();
      try {
        System.out.println(filler.inputReader(UTF_8).readLine());
        boolean same = play("filled after the engine opened", early) == expected;
        try (Engine late = builder.open()) {
          same &= play("filled before the engine opened", late) == expected;
        }
        if (!same) {
          throw new AssertionError("the checksums differ");
        }
      } finally {
        filler.getOutputStream().close();
        filler.waitFor();
      }
    }
  }

  private static long play(String name, Engine engine) {
    Results results = engine.rollouts(BATCH);
    System.out.printf("%s: checksum %016x%n    %s%n", name, results.checksum(), results.report());
    return results.checksum();
  }

  private static Process startFiller() throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(
            java, "-cp", System.getProperty("java.class.path"), FullCard.class.getName(), "fill")
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  /** Holds all the memory that it can get, until its input ends. */
  private static void fill(Adapter gpu) throws IOException {
    try (Session session = gpu.open()) {
      long held = 0;
      for (int length = 1 << 28; length >= 1 << 18 && held < gpu.facts().memoryBytes(); ) {
        try {
          // Drivers put off the allocation until a buffer is used.
          int buffer = session.allocate(Kind.INT, length);
          session.execute(List.of(new Command.Write(buffer, 0, new int[1], 0, 1)));
          held += (long) length * Integer.BYTES;
        } catch (DeviceException full) {
          length /= 2;
        }
      }
      System.out.printf(
          "another process holds %d of %d MiB%n", held >> 20, gpu.facts().memoryBytes() >> 20);
      System.in.readAllBytes();
    }
  }
}
