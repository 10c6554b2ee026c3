package dev.manyplay.internal.search;

import dev.manyplay.FailureSite;
import dev.manyplay.Game;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.rollout.BatchConfig;
import dev.manyplay.internal.rollout.RolloutKernels;
import dev.manyplay.internal.rollout.Rollouts;
import dev.manyplay.internal.rollout.RunningBatch;
import dev.manyplay.internal.rollout.Snapshot;
import dev.manyplay.internal.rollout.Totals;
import dev.manyplay.internal.schedule.Meter;
import java.util.List;

/** Scores leaves by the mean of their rollouts on an engine's devices. */
final class RolloutEvaluator implements LeafEvaluator {
  private final EngineCore core;
  private final Meter meter;
  private final GameKernel kernel;
  private final BatchConfig settings;
  private final boolean urgent;

  RolloutEvaluator(
      EngineCore core, Meter meter, SearchConfig config, GameKernel select, Game position) {
    this.core = core;
    this.meter = meter;
    urgent = config.nanos > 0;
    kernel = Rollouts.kernel(position).alongside(select);
    settings = new BatchConfig(new Game[] {position});
    settings.seed = config.seed;
    settings.horizon = config.horizon;
    // The descent has already redrawn what the searcher cannot see.
    settings.observer = Simulator.OMNISCIENT;
    if (config.priorsPerPlayer() > 0) {
      settings.priors = new float[][][] {config.priorsFor(position.players())};
    }
  }

  @Override
  public Call submit(List<LeafBatch> batches) {
    LeafBatch first = batches.get(0);
    int count = 0;
    for (LeafBatch batch : batches) {
      count += batch.asked();
    }
    // A device that the JVM overtook reads its input after the search has reused the batch.
    boolean inPlace = batches.size() == 1 && !(urgent && kernel.image().isLowered());
    int[] records = inPlace ? first.records : join(batches, count * first.recordWords);
    BatchConfig request = settings.with(next -> next.rolloutsEach = first.rolloutsEach);
    Snapshot snapshot = Snapshot.packed(kernel, records, count, request);
    RunningBatch playing = Rollouts.start(snapshot, core, meter, RolloutEvaluator::place, urgent);
    return new JobCall(playing.running(), () -> copyScores(playing.await(), batches));
  }

  private static FailureSite place(int position, long key, long seed, long rollout) {
    return new FailureSite("in a rollout of the search with seed " + seed);
  }

  private static int[] join(List<LeafBatch> batches, int words) {
    int[] records = new int[words];
    int at = 0;
    for (LeafBatch batch : batches) {
      System.arraycopy(batch.records, 0, records, at, batch.asked() * batch.recordWords);
      at += batch.asked() * batch.recordWords;
    }
    return records;
  }

  private static void copyScores(Totals totals, List<LeafBatch> batches) {
    int position = 0;
    for (LeafBatch batch : batches) {
      int players = batch.shape.players;
      for (int asked = 0; asked < batch.asked(); asked++, position++) {
        for (int seat = 0; seat < players; seat++) {
          long sum = totals.count(position, RolloutKernels.WINS + players + seat);
          batch.scores[batch.leafAsked(asked) * players + seat] = (int) (sum / batch.rolloutsEach);
        }
      }
    }
  }
}
