package dev.manyplay.benchmarks;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.games.Bazaar;
import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Hex;
import dev.manyplay.games.HexWithSwap;
import dev.manyplay.games.Othello;
import dev.manyplay.games.Pig;
import dev.manyplay.games.Yinsh;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the guards against flushed denormals cost each game's rollouts, on an OpenCL device that
 * needs none. The arguments are the device, and the games if not all are wanted.
 */
public final class GuardsBenchmark {
  private static final String GUARD = "manyplay.opencl.guardDenormals";
  private static final double SECONDS = 0.07;
  private static final int PAIRS = 10;
  private static final int ROUNDS = 5;

  private GuardsBenchmark() {}

  public static void main(String[] args) {
    Devices device = Devices.of(args.length == 0 ? "opencl:0" : args[0]);
    List<String> wanted = Arrays.stream(args).skip(1).toList();
    Stream.<Game>of(
            new ConnectFour(),
            new Othello(),
            new Hex(),
            new HexWithSwap(),
            new Pig(),
            new Yinsh(),
            new Hearts(),
            new Bazaar(),
            new Clans())
        .forEach(
            game -> {
              String name = game.getClass().getSimpleName();
              Batch batch = Batch.of(game).observer(0).seed(1);
              if (wanted.isEmpty() || wanted.contains(name)) {
                compare(name, device, batch);
                if (game instanceof Clans) {
                  compare("Clans, priors", device, batch.priors(GamesBenchmark.PRIORS));
                }
              }
            });
  }

  private static void compare(String name, Devices device, Batch batch) {
    try (Engine plain = Engine.open(device);
        Engine guarded = Engine.open(device)) {
      Batch sized = batch.rolloutsEach(2000);
      long checksum = plain.rollouts(sized).checksum();
      System.setProperty(GUARD, "true");
      if (guarded.rollouts(sized).checksum() != checksum) {
        throw new AssertionError("the guards change the results of " + name);
      }
      System.clearProperty(GUARD);
      long rollouts = 2000;
      // The least of two, since the JIT's work counts too.
      while (Math.min(processorSeconds(plain, sized), processorSeconds(plain, sized)) < SECONDS) {
        rollouts += rollouts / 2;
        sized = batch.rolloutsEach(rollouts);
      }
      double[] micros = new double[ROUNDS];
      double[] ratios = new double[ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        double without = 0;
        double with = 0;
        for (int pair = 0; pair < PAIRS; pair++) {
          without += processorSeconds(plain, sized);
          with += processorSeconds(guarded, sized);
        }
        micros[round] = 1e6 * without / PAIRS / rollouts;
        ratios[round] = with / without;
      }
      Arrays.sort(micros);
      Arrays.sort(ratios);
      System.out.printf(
          "%-14s %7.3f us a rollout; guarded %.2f times that (%.2f to %.2f)%n",
          name, micros[ROUNDS / 2], ratios[ROUNDS / 2], ratios[0], ratios[ROUNDS - 1]);
    }
  }

  private static double processorSeconds(Engine engine, Batch batch) {
    Duration before = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    GamesBenchmark.seconds(engine, batch);
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().minus(before).toNanos()
        / 1e9;
  }
}
