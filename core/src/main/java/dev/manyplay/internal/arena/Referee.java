package dev.manyplay.internal.arena;

import dev.manyplay.FailureSite;
import dev.manyplay.arena.GameRecord;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.search.SearchConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a match on the calling thread. Games end in any order, and are tallied in the order of their
 * numbers, so the stopping point does not depend on who played them or when.
 */
public final class Referee {
  private static final long POLL_MILLIS = 10;
  private static final int SAMPLE_GAMES = 4;
  private static final int SAMPLE_STEPS = 1000;

  /** The match as it stood before a device's first game was tallied. */
  private record Checkpoint(Tally tally, long journalLength) {}

  private final EngineCore core;
  private final Meter meter;
  private final MatchConfig config;
  private final MatchSetup setup;
  private final List<Outcome> kept = new ArrayList<>();
  private final Map<Integer, Checkpoint> checkpoints = new HashMap<>();
  private Tally tally;
  private @Nullable Journal journal;

  private Referee(EngineCore core, MatchConfig config) {
    this.core = core;
    this.config = config;
    meter = core.scheduler().newMeter();
    setup = new MatchSetup(config);
    tally = new Tally(setup.seats, config.test);
  }

  public static MatchResult play(EngineCore core, MatchConfig config) {
    try {
      return new Referee(core, config).play();
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("the match was interrupted");
      }
      throw new UncheckedIOException("journal " + config.journal + ": " + e, e);
    }
  }

  private MatchResult play() throws IOException {
    Path path = config.journal;
    int resumed;
    try (Journal opened = path == null ? null : Journal.open(path, settings(), this::resume)) {
      journal = opened;
      resumed = tally.games();
      if (resumed > 0) {
        config.listener.accept(tally.standing());
      }
      while (!isOver()) {
        playOn();
      }
    }
    List<GameRecord> records =
        IntStream.range(0, kept.size())
            .mapToObj(game -> setup.record(game, kept.get(game)))
            .toList();
    return new MatchResult(
        tally.standing(),
        records,
        resumed,
        setup.selfContained(),
        SearchConfig.VERSION,
        meter.report());
  }

  private boolean isOver() {
    return tally.games() == config.games || tally.decided();
  }

  private boolean resume(Outcome outcome) {
    if (isOver()) {
      return false;
    }
    count(outcome);
    return true;
  }

  private void count(Outcome outcome) {
    tally.add(outcome);
    if (config.keepRecords) {
      kept.add(outcome);
    }
  }

  /** Tallies games until the match is over, or a device turns out to have given wrong answers. */
  private void playOn() throws IOException {
    OutcomeQueue queue = new OutcomeQueue();
    GameSource source =
        setup.selfContained()
            ? DeviceGames.start(setup, tally.games(), queue, core.scheduler(), meter)
            : HostGames.start(setup, tally.games(), queue, core, meter);
    try {
      // After the last game the source has only its checks to make and its report to finish.
      while (!tally.decided() && queue.discredited().isEmpty()) {
        boolean ended = source.hasEnded();
        OutcomeQueue.Delivery delivery =
            queue.take(tally.games(), ended ? 0 : isOver() ? 1 : POLL_MILLIS);
        if (delivery != null) {
          accept(delivery);
        } else if (ended && queue.discredited().isEmpty()) {
          if (!isOver()) {
            throw new IllegalStateException("game " + tally.games() + " was never played");
          }
          break;
        }
      }
    } finally {
      source.stop();
    }
    rewind(queue.discredited());
  }

  private void accept(OutcomeQueue.Delivery delivery) throws IOException {
    if (!checkpoints.containsKey(delivery.device())) {
      long length = journal == null ? 0 : journal.length();
      checkpoints.put(delivery.device(), new Checkpoint(new Tally(tally), length));
    }
    for (Outcome outcome : delivery.outcomes()) {
      if (isOver()) {
        break;
      }
      if (outcome.failure != null) {
        outcome.failure.addSuppressed(
            new FailureSite("in game " + tally.games() + " of the match with seed " + config.seed));
        throw Threads.unchecked(outcome.failure);
      }
      if (journal != null) {
        journal.append(tally.games(), outcome);
      }
      count(outcome);
    }
    if (journal != null) {
      journal.flush();
    }
    config.listener.accept(tally.standing());
  }

  /** Goes back to before the first game that any of these devices played. */
  private void rewind(Set<Integer> devices) throws IOException {
    for (int device : devices) {
      Checkpoint checkpoint = checkpoints.get(device);
      if (checkpoint != null) {
        tally = checkpoint.tally;
        checkpoints.values().removeIf(later -> later.tally.games() >= tally.games());
        kept.subList(Math.min(tally.games(), kept.size()), kept.size()).clear();
        if (journal != null) {
          journal.cutTo(checkpoint.journalLength);
        }
      }
    }
  }

  /** Returns all that a journal's games and its stopping point depend on. */
  private List<String> settings() {
    MatchConfig.Test test = config.test;
    return List.of(
        "algorithms: " + SearchConfig.VERSION,
        "game: " + config.openings.get(0).getClass().getName(),
        "openings: " + config.openings.size() + ", hash " + Long.toHexString(setup.openingsHash()),
        "rules: sample " + Long.toHexString(sampleOfRules()),
        "challenger: " + config.challenger,
        "champion: " + config.champion,
        "seed: " + config.seed,
        "games: " + config.games,
        "random moves: " + config.randomMoves,
        "horizon: " + (config.horizon == Simulator.NO_HORIZON ? "none" : config.horizon),
        "test: " + (test == null ? "none" : test.describe()));
  }

  /** Hashes how the rules behave, so that new rules or shared data show and a mere rebuild not. */
  private long sampleOfRules() {
    MatchSetup probe = setup.probe();
    HostGameRunner runner = new HostGameRunner(probe);
    long hash = 0;
    for (int game = 0; game < SAMPLE_GAMES; game++) {
      int[] record = runner.recordAfter(game, SAMPLE_STEPS);
      hash = RandomStream.mix(hash + 1 + (record == null ? 0 : probe.hash(0, record)));
    }
    return hash;
  }
}
