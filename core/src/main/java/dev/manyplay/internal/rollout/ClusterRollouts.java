package dev.manyplay.internal.rollout;

import dev.manyplay.Game;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.ClusterRanges;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.UnitFailure;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Plays a batch on a cluster. Each range of its units is a small batch with the same keys. */
final class ClusterRollouts implements ClusterRanges.Plan<BatchConfig> {
  private static final int MOST_POSITIONS = 1 << 15;
  private static final long LEAST_UNITS = 1 << 14;
  private static final int LEAST_FOR_A_LANE = 16;

  /** Where in a range the rules threw. */
  private static final class Place extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int position;
    final long rollout;

    Place(int position, long rollout) {
      super(null, null, false, false);
      this.position = position;
      this.rollout = rollout;
    }
  }

  /** A range's totals, or else where the rules threw and what. */
  private record Played(@Nullable Totals totals, int position, long rollout, String thrown) {}

  private static final class Play implements Cluster.Work<BatchConfig, Played> {
    @Override
    public Played run(BatchConfig range, Cluster.Site site) {
      Snapshot batch = Snapshot.of(range, site.core());
      try {
        Rollouts.Blame blame = (position, key, seed, rollout) -> new Place(position, rollout);
        return new Played(Rollouts.play(batch, site.core(), site.meter(), blame), 0, 0, "");
      } catch (Throwable thrown) {
        for (Throwable note : thrown.getSuppressed()) {
          if (note instanceof Place place) {
            return new Played(null, place.position, place.rollout, thrown.toString());
          }
        }
        throw thrown;
      }
    }
  }

  private final Snapshot batch;

  private ClusterRollouts(Snapshot batch) {
    this.batch = batch;
  }

  static Totals play(Snapshot batch, Cluster cluster, Meter meter, Rollouts.Blame blame) {
    ClusterRollouts plan = new ClusterRollouts(batch);
    long units = batch.positions * batch.rolloutsEach;
    while (true) {
      Totals totals = new Totals(batch.positions, batch.players, batch.keys);
      try (ClusterRanges<BatchConfig, Played> ranges =
          new ClusterRanges<>(cluster, new Play(), plan.position(0), plan, 0, units, meter)) {
        Consumer<ClusterRanges.Done<Played>> reader =
            done -> {
              int first = (int) (done.from() / batch.rolloutsEach);
              if (done.value().totals == null) {
                throw plan.explain(first, done.value(), blame);
              }
              totals.addAll(first, done.value().totals);
              meter.jobProgress((double) (done.from() + done.count()) / (double) units);
            };
        if (ranges.drain(reader)) {
          return totals;
        }
      }
    }
  }

  /** Plays the failing rollout here, so that the caller gets an exception of its own classes. */
  private RuntimeException explain(int first, Played failed, Rollouts.Blame blame) {
    int position = first + failed.position;
    LaunchShape lane = LaunchShape.lane(position, failed.rollout - batch.firstRollout, 1);
    if (RolloutReplay.explain(batch, lane, blame) instanceof UnitFailure failure) {
      return Threads.unchecked(Objects.requireNonNull(failure.getCause()));
    }
    RuntimeException elsewhere =
        new IllegalStateException("on an executor, but not on the driver: " + failed.thrown);
    elsewhere.addSuppressed(blame.of(position, batch.key(position), batch.seed, failed.rollout));
    return elsewhere;
  }

  @Override
  public long least(int lanes) {
    return Math.max(LEAST_UNITS, (long) LEAST_FOR_A_LANE * lanes);
  }

  @Override
  public long fit(long from, long wanted) {
    long each = batch.rolloutsEach;
    return from % each != 0 || wanted < each
        ? Math.min(wanted, each - from % each)
        : each * Math.min(wanted / each, MOST_POSITIONS);
  }

  @Override
  public BatchConfig input(long from, long count) {
    int first = (int) (from / batch.rolloutsEach);
    Game[] positions = new Game[(int) Math.max(1, count / batch.rolloutsEach)];
    Arrays.setAll(positions, i -> position(first + i));
    long[] keys = new long[positions.length];
    Arrays.setAll(keys, i -> batch.key(first + i));
    BatchConfig range = new BatchConfig(positions);
    range.keys = keys;
    range.rolloutsEach = count / positions.length;
    range.firstRollout = batch.firstRollout + from % batch.rolloutsEach;
    range.seed = batch.seed;
    range.horizon = batch.horizon;
    range.observer = batch.observer;
    range.priors = batch.priors.tables(first, positions.length, batch.players);
    return range;
  }

  private Game position(int index) {
    return batch
        .kernel()
        .unpack(batch.records.page(index), batch.records.offset(index) + RolloutKernels.KEY_WORDS);
  }
}
