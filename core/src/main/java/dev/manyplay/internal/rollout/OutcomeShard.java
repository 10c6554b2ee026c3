package dev.manyplay.internal.rollout;

import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.Shard;

/** What one launch gave back as {@link Outcomes}. */
final class OutcomeShard implements Shard {
  private final RolloutJob job;
  private final Snapshot batch;
  private final LaunchShape shape;
  private final int nonce;
  private final int[] outcomes;

  /** Checks every outcome, and throws for the first that is wrong. */
  OutcomeShard(RolloutJob job, LaunchShape shape, int nonce, int[] outcomes) {
    this.job = job;
    this.shape = shape;
    this.nonce = nonce;
    this.outcomes = outcomes;
    batch = job.batch;
    int players = batch.players;
    long plies = 0;
    for (int position = 0; position < shape.positions(); position++) {
      if (outcomes[position * Outcomes.length(players) + Outcomes.NONCE] != nonce) {
        throw RolloutReplay.explain(batch, lane(position), job.blame);
      } else if (!Outcomes.isPossible(outcomes, position, players)) {
        throw RolloutShard.impossible(shape.position() + position);
      }
      plies += Outcomes.column(outcomes, position, players, RolloutKernels.PLIES);
    }
    job.notePlies((double) plies / shape.positions());
  }

  @Override
  public void commit() {
    job.accumulator.totals.set(shape.position(), shape.positions(), outcomes);
  }

  @Override
  public long sampleUnits() {
    return 1;
  }

  @Override
  public void spotCheck() {
    int position = Math.floorMod(RandomStream.mix(nonce), shape.positions());
    long[] expected = RolloutReplay.tally(batch, lane(position), nonce);
    for (int column = RolloutKernels.PLIES; column < batch.tallyLength(); column++) {
      if (expected == null
          || expected[column] != Outcomes.column(outcomes, position, batch.players, column)) {
        throw RolloutShard.differs(batch, lane(position));
      }
    }
  }

  private LaunchShape lane(int position) {
    return LaunchShape.lane(shape.position() + position, 0, 1);
  }
}
