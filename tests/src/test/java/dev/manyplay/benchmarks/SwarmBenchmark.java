package dev.manyplay.benchmarks;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.cli.swarm.Scene;
import dev.manyplay.cli.swarm.StandardScene;
import dev.manyplay.swarm.Swarm;
import java.util.Arrays;
import java.util.Random;

/**
 * Times frames of the random scene after the crowd has had time to mix: a step, a step with its
 * positions, and a step after new goals.
 *
 * <p>Arguments: steps to time, counts of agents joined by commas, then sets of devices such as
 * {@code opencl:0} or {@code opencl:0,opencl:1}. The property {@code threads} is for the JVM.
 */
public final class SwarmBenchmark {
  private static final int WARM_UP = Integer.getInteger("warmUp", 100);
  private static final int FRAMES = Integer.getInteger("frames", 41);
  private static final int NEW_GOALS = 1000;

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
    time(WARM_UP, swarm::step);
    Report before = swarm.report();
    double[] millis = time(steps, swarm::step);
    double mean = Arrays.stream(millis).average().orElseThrow();
    System.out.printf(
        "%.2f M agent-steps/s%n  a step: mean %.3f ms, median %.3f, p99 %.3f, slowest %.3f%n",
        swarm.size() / mean / 1e3,
        mean,
        millis[steps / 2],
        millis[(int) Math.ceil(0.99 * steps) - 1],
        millis[steps - 1]);
    printShares(swarm, before, steps);

    float[] positions = new float[2 * swarm.size()];
    frame(
        "a step and positions",
        swarm,
        () -> {
          swarm.step();
          swarm.positions(positions);
        });

    // The first goal changes the kernel, which is timed apart from the edits.
    Random random = new Random(1);
    swarm.setGoal(0, 0, 0);
    double plain = frame("a step once an agent has a goal", swarm, swarm::step);
    double edited =
        frame(
            "new goals for " + NEW_GOALS + " and a step",
            swarm,
            () -> {
              for (int i = 0; i < NEW_GOALS; i++) {
                // To a point that is far away, so that the crowd stays as it is.
                swarm.setGoal(
                    random.nextInt(swarm.size()),
                    random.nextInt(2_000_000) - 1e6f,
                    random.nextInt(2_000_000) - 1e6f);
              }
              swarm.step();
            });
    System.out.printf(
        "  the goals add %.3f ms; checksum %016x%n", edited - plain, swarm.checksum());
    swarm.report().failures().forEach(System.out::println);
  }

  /** Returns the median. */
  private static double frame(String name, Swarm swarm, Runnable work) {
    time(FRAMES / 2, work);
    Report before = swarm.report();
    double[] millis = time(FRAMES, work);
    System.out.printf(
        "  %s: median %.3f ms, slowest %.3f%n", name, millis[FRAMES / 2], millis[FRAMES - 1]);
    printShares(swarm, before, FRAMES);
    return millis[FRAMES / 2];
  }

  private static void printShares(Swarm swarm, Report before, int frames) {
    for (int i = 0; i < before.devices().size(); i++) {
      Report.Share from = before.devices().get(i);
      Report.Share to = swarm.report().devices().get(i);
      System.out.printf(
          "    %s: %.1f%% of the agents; %.3f ms in kernels, %.3f in transfers; %.2f round trips with launches; %d spot checks in all%n",
          to.id(),
          100.0 * (to.work() - from.work()) / frames / swarm.size(),
          1e3 * (to.kernelSeconds() - from.kernelSeconds()) / frames,
          1e3 * (to.transferSeconds() - from.transferSeconds()) / frames,
          (double) (to.launches() - from.launches()) / frames,
          to.spotChecks() - from.spotChecks());
    }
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
