package dev.manyplay.internal.arena;

import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.schedule.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Games being played, which arrive in an {@link OutcomeQueue}. */
interface GameSource {
  long POLL_MILLIS = 10;

  /** Starts on the games from {@code first} to the last, on devices if they can play them whole. */
  static GameSource start(
      MatchSetup setup, int first, OutcomeQueue queue, EngineCore core, Meter meter) {
    Cluster cluster = core.cluster();
    if (cluster != null) {
      return new ClusterGames(setup, first, queue, cluster, meter);
    }
    return setup.selfContained()
        ? DeviceGames.start(setup, first, queue, core.scheduler(), meter)
        : HostGames.start(setup, first, queue, core, meter);
  }

  /**
   * Returns the games from {@code first} to the last, or to one whose rules threw; or null if a
   * device turns out to have given wrong answers.
   *
   * @param progress is told how many have arrived
   */
  static @Nullable List<Outcome> playAll(
      MatchSetup setup, int first, EngineCore core, Meter meter, IntConsumer progress) {
    OutcomeQueue queue = new OutcomeQueue();
    List<Outcome> outcomes = new ArrayList<>();
    GameSource source = start(setup, first, queue, core, meter);
    try {
      while (queue.discredited().isEmpty()) {
        boolean ended = source.hasEnded();
        boolean all = first + outcomes.size() == setup.config.games;
        OutcomeQueue.Delivery delivery =
            queue.take(first + outcomes.size(), ended ? 0 : all ? 1 : POLL_MILLIS);
        if (delivery == null && ended) {
          break;
        }
        for (Outcome outcome : delivery == null ? List.<Outcome>of() : delivery.outcomes()) {
          outcomes.add(outcome);
          if (outcome.failure != null) {
            return outcomes;
          }
        }
        progress.accept(outcomes.size());
      }
    } finally {
      source.stop();
    }
    if (!queue.discredited().isEmpty()) {
      return null;
    }
    if (first + outcomes.size() < setup.config.games) {
      throw new IllegalStateException("game " + (first + outcomes.size()) + " was never played");
    }
    return outcomes;
  }

  /** Returns whether nothing more will arrive, and throws if that is because of a failure. */
  boolean hasEnded();

  /** Drops the games that are unfinished. */
  void stop();
}
