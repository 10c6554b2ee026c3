package dev.manyplay.internal.rollout;

import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.compiler.opencl.OpenClEmitter;
import dev.manyplay.internal.compiler.opencl.OpenClTarget;
import dev.manyplay.internal.compiler.optimize.Optimizer;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.schedule.Meter;

/** Plays batches on an engine. */
public final class Rollouts {
  /** Makes the note that is attached to an exception of the rules. */
  @FunctionalInterface
  public interface Blame {
    Throwable of(int position, long key, long seed, long rollout);
  }

  private Rollouts() {}

  public static GameKernel kernel(Game position) {
    return unsettledKernel(position).settled();
  }

  static GameKernel unsettledKernel(Game position) {
    return KernelCache.unsettled(
        RolloutKernels.class,
        "play",
        "",
        position,
        copy -> new Object[] {new RolloutKernels.Workspace(new Simulator(copy))});
  }

  /** Starts a batch that is not empty. */
  public static RunningBatch start(
      Snapshot snapshot, EngineCore core, Meter meter, Blame blame, boolean urgent) {
    RolloutJob job = new RolloutJob(snapshot, core, blame);
    return new RunningBatch(job, core.scheduler().start(job, meter, urgent));
  }

  public static Totals play(Snapshot snapshot, EngineCore core, Meter meter, Blame blame) {
    if (snapshot.positions == 0) {
      return new Totals(0, 0, null);
    }
    Cluster cluster = core.cluster();
    if (cluster != null) {
      return ClusterRollouts.play(snapshot, cluster, meter, blame);
    }
    RunningBatch playing = start(snapshot, core, meter, blame, false);
    // The self-test will need them, and this thread would only wait while devices open.
    snapshot.kernel().warmHost();
    return playing.await();
  }

  public static Report prepare(Snapshot snapshot, EngineCore core, Meter meter, Blame blame) {
    core.scheduler().prepare(new RolloutJob(snapshot, core, blame), meter);
    return meter.report();
  }

  public static String source(Game position) {
    KernelImage image = kernel(position).image();
    if (!image.isLowered()) {
      throw new UnsupportedGameException(image.problems());
    }
    return OpenClEmitter.emit(Optimizer.optimize(image.program()), OpenClTarget.PORTABLE).text();
  }
}
