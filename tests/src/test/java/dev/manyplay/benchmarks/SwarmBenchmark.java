package dev.manyplay.benchmarks;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.cli.swarm.Scene;
import dev.manyplay.cli.swarm.StandardScene;
import dev.manyplay.swarm.Swarm;
import java.util.Arrays;

/**
 * Times steps of the random scene, one a call, after the crowd has had time to mix.
 *
 * <p>Arguments: steps to time, counts of agents joined by commas, then sets of devices such as
 * {@code opencl:0} or {@code opencl:0,opencl:1}. The property {@code threads} is for the JVM.
 */
public final class SwarmBenchmark {
  private static final int WARM_UP = Integer.getInteger("warmUp", 100);
  private static final int FRAMES = 11;

  private SwarmBenchmark() {}

  public static void main(String[] args) {
    int steps = Integer.parseInt(args[0]);
    int threads = Integer.getInteger("threads", Runtime.getRuntime().availableProcessors());
    for (String count : args[1].split(",", -1)) {
      Scene scene = StandardScene.RANDOM.build(Integer.parseInt(count), 0);
      for (String devices : Arrays.copyOfRange(args, 2, args.length)) {
        Devices chosen = Devices.of(devices.split(",", -1));
        try (Engine engine = Engine.builder().devices(chosen).hostThreads(threads).open();
            Swarm swarm = scene.open(engine)) {
          System.out.printf("%,d agents on %s: ", swarm.size(), devices);
          measure(swarm, steps);
        }
      }
    }
  }

  private static void measure(Swarm swarm, int steps) {
    swarm.step(WARM_UP);
    Report before = swarm.report();
    double[] millis = time(steps, swarm::step);
    Report after = swarm.report();
    float[] positions = new float[2 * swarm.size()];
    double[] frames =
        time(
            FRAMES,
            () -> {
              swarm.step();
              swarm.positions(positions);
            });
    double mean = Arrays.stream(millis).average().orElseThrow();
    System.out.printf(
        "mean %.3f ms, median %.3f, p99 %.3f, max %.3f; %.2f M agent-steps/s; with a read %.3f ms;"
            + " checksum %016x%n",
        mean,
        millis[steps / 2],
        millis[(int) Math.ceil(0.99 * steps) - 1],
        millis[steps - 1],
        swarm.size() / mean / 1e3,
        frames[FRAMES / 2],
        swarm.checksum());
    for (int i = 0; i < before.devices().size(); i++) {
      Report.Share from = before.devices().get(i);
      Report.Share to = after.devices().get(i);
      System.out.printf(
          "  %s (%s): %.2f%% of the agents, %.3f ms a step in kernels%n",
          to.id(),
          to.name(),
          100.0 * (to.work() - from.work()) / steps / swarm.size(),
          1e3 * (to.kernelSeconds() - from.kernelSeconds()) / steps);
    }
    after.failures().forEach(System.out::println);
  }

  /** Returns sorted times in milliseconds. */
  private static double[] time(int repeats, Runnable work) {
    double[] millis = new double[repeats];
    for (int i = 0; i < repeats; i++) {
      long begun = System.nanoTime();
      work.run();
      millis[i] = (System.nanoTime() - begun) / 1e6;
    }
    Arrays.sort(millis);
    return millis;
  }
}
