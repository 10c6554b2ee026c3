package dev.manyplay.internal.arena;

import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.ClusterRanges;
import dev.manyplay.internal.schedule.Meter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plays ranges of games on a cluster, whose executors each play theirs as one machine would. */
final class ClusterGames implements GameSource {
  /** Stands for all the cluster's devices in an {@link OutcomeQueue}. */
  private static final int DEVICE = -2;

  private static final int MOST_GAMES = 1 << 17;

  /** A GPU ends this many games about as soon as one. */
  private static final int MOST_FOR_A_START = 16_384;

  private record Games(int first, int end) {}

  /** Outcomes in columns, which travel much faster than objects. */
  private static final class Played {
    final int[] results;
    final long[] simulations;
    final long[] hashes;
    final int[][] moves;

    /** What the rules threw in the game after these. */
    final @Nullable Throwable failure;

    Played(List<Outcome> outcomes) {
      failure = outcomes.get(outcomes.size() - 1).failure;
      List<Outcome> ended = outcomes.subList(0, outcomes.size() - (failure == null ? 0 : 1));
      results = ended.stream().mapToInt(one -> one.result).toArray();
      simulations = ended.stream().mapToLong(one -> one.simulations).toArray();
      hashes = ended.stream().mapToLong(one -> one.hash).toArray();
      moves = ended.stream().map(one -> one.moves).toArray(int[][]::new);
    }

    List<Outcome> outcomes() {
      List<Outcome> outcomes = new ArrayList<>();
      for (int i = 0; i < results.length; i++) {
        outcomes.add(new Outcome(results[i], simulations[i], hashes[i], moves[i]));
      }
      if (failure != null) {
        outcomes.add(new Outcome(failure));
      }
      return outcomes;
    }
  }

  private record Play(MatchConfig config) implements Cluster.Work<Games, Played> {
    @Override
    public Played run(Games games, Cluster.Site site) {
      MatchSetup setup = new MatchSetup(config.with(next -> next.games = games.end));
      List<Outcome> outcomes;
      do {
        outcomes = GameSource.playAll(setup, games.first, site.core(), site.meter(), count -> {});
      } while (outcomes == null);
      return new Played(outcomes);
    }
  }

  /** A range ends with a round, since a game for one is played in pairs. */
  private record Cut(MatchSetup setup) implements ClusterRanges.Plan<Games> {
    @Override
    public long least(int lanes) {
      return Math.min(lanes, MOST_FOR_A_START);
    }

    @Override
    public long fit(long from, long wanted) {
      long rounds = (from + Math.min(wanted, MOST_GAMES) - 1) / setup.seats + 1;
      return Math.min(rounds * setup.seats, setup.config.games) - from;
    }

    @Override
    public Games input(long from, long count) {
      return new Games((int) from, (int) (from + count));
    }
  }

  private final ClusterRanges<Games, Played> ranges;
  private final OutcomeQueue queue;

  ClusterGames(MatchSetup setup, int first, OutcomeQueue queue, Cluster cluster, Meter meter) {
    if (!setup.config.engines.isEmpty()) {
      throw new IllegalArgumentException(
          "a GTP engine is a program of this machine, so its match cannot run on a cluster");
    }
    this.queue = queue;
    // The journal and the test stay with the referee.
    MatchConfig sent =
        setup.config.with(
            next -> {
              next.keepRecords = setup.logWords > 0;
              next.journal = null;
              next.test = null;
            });
    ranges =
        new ClusterRanges<>(
            cluster,
            new Play(sent),
            sent.openings.get(0),
            new Cut(setup),
            first,
            sent.games,
            meter);
  }

  /** Also moves the next range to the queue, so the cluster is never far ahead of the tally. */
  @Override
  public boolean hasEnded() {
    ClusterRanges.Done<Played> done = ranges.poll(0);
    if (done != null) {
      queue.put(new OutcomeQueue.Delivery(DEVICE, (int) done.from(), done.value().outcomes()));
    } else if (ranges.isDiscredited()) {
      queue.discredit(DEVICE);
    }
    return ranges.hasEnded();
  }

  @Override
  public void stop() {
    ranges.close();
  }
}
