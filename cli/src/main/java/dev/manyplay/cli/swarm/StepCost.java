package dev.manyplay.cli.swarm;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.swarm.Controller;
import dev.manyplay.swarm.Swarm;
import java.util.Arrays;
import java.util.function.Consumer;

/** The median seconds of a step of the random scene, by ORCA and by a controller. */
public record StepCost(int agents, double teacher, double alone, double shielded) {
  private static final int MIXING_STEPS = 30;
  private static final int TIMED_STEPS = 21;

  /** Hands over each swarm's report, whose failures would make the times another device's. */
  public static StepCost measure(
      Engine engine, Controller controller, int agents, Consumer<Report> reports) {
    Scene scene = StandardScene.RANDOM.build(agents, 0);
    double teacher = time(scene, engine, reports);
    scene.steerBy(controller, false);
    double alone = time(scene, engine, reports);
    scene.steerBy(controller, true);
    return new StepCost(agents, teacher, alone, time(scene, engine, reports));
  }

  private static double time(Scene scene, Engine engine, Consumer<Report> reports) {
    try (Swarm swarm = scene.open(engine)) {
      swarm.step(MIXING_STEPS);
      double[] seconds = new double[TIMED_STEPS];
      for (int step = 0; step < TIMED_STEPS; step++) {
        long begun = System.nanoTime();
        swarm.step();
        seconds[step] = (System.nanoTime() - begun) / 1e9;
      }
      reports.accept(swarm.report());
      Arrays.sort(seconds);
      return seconds[TIMED_STEPS / 2];
    }
  }
}
