package dev.manyplay.internal.arena;

import dev.manyplay.FailureSite;
import dev.manyplay.arena.GameRecord;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.arena.Standing;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.gtp.UnusableEngine;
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
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a match on the calling thread. Games end in any order, and are tallied in the order of their
 * numbers, so the stopping point does not depend on who played them or when.
 */
public final class Referee {
  private static final int SAMPLE_GAMES = 4;
  private static final int SAMPLE_STEPS = 1000;

  /** The match as it stood before a device's first game was tallied. */
  private record Checkpoint(Tally tally, long journalLength) {}

  /**
   * All that is known of a match that has ended.
   *
   * @param distinctGames how many games differed in their opening, their moves or their scores
   */
  public record Ruling(
      MatchResult result, long distinctGames, int randomMoves, List<String> forfeits) {}

  private final EngineCore core;
  private final Meter meter;
  private final int version;
  private final MatchConfig config;
  private final MatchSetup setup;
  private final Openings openings;

  /** Whether a round that has been played before tells nothing new. */
  private final boolean dropsRepeats;

  private final List<Outcome> kept = new ArrayList<>();
  private final Map<Integer, Checkpoint> checkpoints = new HashMap<>();
  private final List<String> forfeits = new ArrayList<>();
  private Tally tally;
  private @Nullable Journal journal;

  /** Version 1 counts every round, and never chooses the number of random moves. */
  private Referee(EngineCore core, MatchConfig asked, Meter meter, int version) {
    this.core = core;
    this.version = version;
    this.meter = meter;
    int deterministic = version == 1 ? 0 : asked.deterministicPlayers();
    int usual = asked.randomMoves == MatchConfig.UNSET ? asked.usualRandomMoves : asked.randomMoves;
    // This setup refuses what cannot be a match, before anything is played.
    MatchSetup plain = new MatchSetup(asked.with(next -> next.randomMoves = usual));
    openings = new Openings(asked);
    setup =
        deterministic > 0 && asked.randomMoves == MatchConfig.UNSET
            ? new MatchSetup(asked.with(next -> next.randomMoves = openings.enoughRandomMoves()))
            : plain;
    config = setup.config;
    core.scheduler().admit(setup.kernel.image().problems(), meter);
    dropsRepeats = deterministic == 2 && !openings.gameHasLuck();
    tally = new Tally(setup.realSeats, config.test);
  }

  public static MatchResult play(EngineCore core, MatchConfig config) {
    return judge(core, config).result;
  }

  /** Plays a match, and tells {@code progress} the part of its games that has been tallied. */
  public static MatchResult play(
      EngineCore core, MatchConfig config, Meter meter, DoubleConsumer progress) {
    Consumer<Standing> listener =
        config.listener.andThen(now -> progress.accept((double) now.games() / config.games));
    return judge(core, config.with(next -> next.listener = listener), meter).result;
  }

  public static Ruling judge(EngineCore core, MatchConfig config) {
    return judge(core, config, core.scheduler().newMeter());
  }

  private static Ruling judge(EngineCore core, MatchConfig config, Meter meter) {
    Referee referee = new Referee(core, config, meter, SearchConfig.VERSION);
    Path path = config.journal;
    try (Journal journal = path == null ? null : Journal.open(path)) {
      if (journal != null && journal.hasVersion(1)) {
        referee = new Referee(core, config.inVersion(1), meter, 1);
      }
      return referee.play(journal);
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("the match was interrupted");
      }
      throw new UncheckedIOException("journal " + path + ": " + e, e);
    }
  }

  private Ruling play(@Nullable Journal opened) throws IOException {
    journal = opened;
    if (opened != null) {
      opened.read(version, settings(), this::resume);
    }
    int resumed = tally.games();
    announce();
    while (!isOver()) {
      playOn();
    }
    MatchResult result =
        new MatchResult(
            tally.standing(),
            IntStream.range(0, kept.size()).mapToObj(this::record).toList(),
            resumed,
            setup.selfContained(),
            version,
            meter.report());
    return new Ruling(result, tally.distinctGames(), config.randomMoves, List.copyOf(forfeits));
  }

  private GameRecord record(int game) {
    int halfPoints =
        setup.realSeats == 1
            ? Outcome.halfPoints(kept.get(game & ~1).result, kept.get(game | 1).result)
            : kept.get(game).result;
    return setup.record(game, kept.get(game), halfPoints);
  }

  private void announce() {
    if (tally.hasStanding()) {
      config.listener.accept(tally.standing());
    }
  }

  private boolean isOver() {
    return tally.games() == config.games || tally.decided();
  }

  private boolean resume(Outcome outcome) {
    int best = setup.realSeats == 1 ? Simulator.SCORE_ONE : 2;
    if (isOver() || outcome.result < 0 || outcome.result > best) {
      return false;
    }
    count(outcome);
    return true;
  }

  private void count(Outcome outcome) {
    int round = tally.games() / setup.seats;
    if (dropsRepeats && tally.games() % setup.seats == 0) {
      tally.beginDeterministicRound(openings.of(round, config.randomMoves));
    }
    tally.add(outcome, openings.startHash(round));
    if (config.keepRecords) {
      kept.add(outcome);
    }
  }

  /** Tallies games until the match is over, or a device turns out to have given wrong answers. */
  private void playOn() throws IOException {
    OutcomeQueue queue = new OutcomeQueue();
    GameSource source = GameSource.start(setup, tally.games(), queue, core, meter);
    try {
      // After the last game the source has only its checks to make and its report to finish.
      while (!tally.decided() && queue.discredited().isEmpty()) {
        boolean ended = source.hasEnded();
        OutcomeQueue.Delivery delivery =
            queue.take(tally.games(), ended ? 0 : isOver() ? 1 : GameSource.POLL_MILLIS);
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
      if (outcome.failure instanceof UnusableEngine noFaultOfTheRules) {
        throw noFaultOfTheRules;
      }
      if (outcome.failure != null) {
        outcome.failure.addSuppressed(
            new FailureSite("in game " + tally.games() + " of the match with seed " + config.seed));
        throw Threads.unchecked(outcome.failure);
      }
      if (journal != null) {
        journal.append(tally.games(), outcome);
      }
      if (outcome.forfeit != null) {
        forfeits.add("game " + tally.games() + ": " + outcome.forfeit);
      }
      count(outcome);
    }
    if (journal != null) {
      journal.flush();
    }
    announce();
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
        "algorithms: " + version,
        "game: " + config.openings.get(0).getClass().getName(),
        "openings: " + config.openings.size() + ", hash " + Long.toHexString(setup.openingsHash()),
        "rules: sample " + Long.toHexString(sampleOfRules()),
        "challenger: " + config.describe(0),
        "champion: " + config.describe(1),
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
