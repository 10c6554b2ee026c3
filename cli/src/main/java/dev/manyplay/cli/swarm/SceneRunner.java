package dev.manyplay.cli.swarm;

import dev.manyplay.swarm.Swarm;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Steps a scene one step a call, as a game would, and keeps its times and its census. */
public final class SceneRunner {
  /** A census of a larger crowd takes far longer than its steps. */
  private static final int SMALL_CROWD = 20_000;

  private static final int MOST_TIMES = 1 << 20;

  private final Scene scene;
  private final Swarm swarm;
  private final boolean untilArrival;

  /** A cluster takes many steps at a time, so only their mean time is known. */
  private final boolean onCluster;

  private final int mostSteps;
  private final int withGoals;
  private final float[] positions;
  private final double[] times;
  private final AtomicInteger steps = new AtomicInteger();
  private double seconds;
  private CrowdStats census = new CrowdStats(0, 0, 0);
  private long mostOverlaps;
  private double deepestOverlap;

  /** Without a number of steps, runs until all have arrived or the scene gives up. */
  public SceneRunner(Scene scene, Swarm swarm, @Nullable Integer steps, boolean onCluster) {
    this.onCluster = onCluster;
    this.scene = scene;
    this.swarm = swarm;
    withGoals = (int) scene.agents.stream().filter(Scene.Agent::hasGoal).count();
    untilArrival = steps == null && withGoals > 0;
    mostSteps = steps == null ? scene.patience : steps;
    positions = new float[2 * scene.size()];
    times = new double[Math.min(mostSteps, MOST_TIMES)];
  }

  public void play(@Nullable ReplayPage replay) {
    int censusSteps = scene.size() <= SMALL_CROWD ? 10 : 1000;
    for (int step = 0; ; step = steps.incrementAndGet()) {
      boolean last = step == mostSteps;
      if (last || (step > 0 && step % censusSteps == 0)) {
        takeCensus();
        last |= untilArrival && census.arrived() == withGoals;
      }
      if (replay != null && (last || replay.wants(step))) {
        swarm.positions(positions);
        replay.record(step, positions);
      }
      if (last) {
        return;
      }
      long begun = System.nanoTime();
      swarm.step();
      // The first step builds kernels and sends the crowd, so it is not timed.
      if (step > 0) {
        double time = (System.nanoTime() - begun) / 1e9;
        times[(step - 1) % times.length] = time;
        seconds += time;
      }
    }
  }

  public int mostSteps() {
    return mostSteps;
  }

  /** Any thread may call this. */
  public int steps() {
    return steps.get();
  }

  public int withGoals() {
    return withGoals;
  }

  /** Returns the census after the last step. */
  public CrowdStats census() {
    return census;
  }

  public long mostOverlaps() {
    return mostOverlaps;
  }

  public double deepestOverlap() {
    return deepestOverlap;
  }

  /** Returns the mean time of a step. That of a lone step is its time in kernels. */
  public double secondsPerStep() {
    if (onCluster) {
      return swarm.report().seconds() / Math.max(1, steps());
    } else if (steps() > 1) {
      return seconds / (steps() - 1);
    }
    return swarm.report().devices().stream().mapToDouble(d -> d.kernelSeconds()).max().orElse(0);
  }

  /** Returns the time within which this part of the (last million) steps ended. */
  public double percentile(double part) {
    if (steps() < 2 || onCluster) {
      return secondsPerStep();
    }
    double[] sorted = Arrays.copyOf(times, Math.min(times.length, steps() - 1));
    Arrays.sort(sorted);
    return sorted[(int) Math.ceil(part * sorted.length) - 1];
  }

  private void takeCensus() {
    swarm.positions(positions);
    census = CrowdStats.of(scene.agents, positions);
    mostOverlaps = Math.max(mostOverlaps, census.overlaps());
    deepestOverlap = Math.max(deepestOverlap, census.deepestOverlap());
  }
}
