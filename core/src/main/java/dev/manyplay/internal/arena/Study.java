package dev.manyplay.internal.arena;

import dev.manyplay.FailureSite;
import dev.manyplay.Report;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.schedule.Meter;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a balance study on the calling thread: a match of a player with itself, without rounds. */
public final class Study {
  /** Devices outrun the tally, so they get only so many games at once, to bound the logs held. */
  private static final int BLOCK_GAMES = 1 << 16;

  public record Findings(
      StudyTally tally, int randomMoves, boolean wholeGamesOnDevices, Report report) {}

  private final EngineCore core;
  private final Meter meter;
  private final MatchSetup setup;
  private final DoubleConsumer progress;

  private Study(EngineCore core, MatchSetup setup, DoubleConsumer progress) {
    this.core = core;
    this.setup = setup;
    this.progress = progress;
    meter = core.scheduler().newMeter();
    core.scheduler().admit(setup.kernel.image().problems(), meter);
  }

  public static Findings run(EngineCore core, MatchConfig asked, DoubleConsumer progress) {
    // This setup refuses what cannot be played, before any opening is tried.
    MatchSetup setup = setupOf(asked, Math.max(0, asked.randomMoves));
    if (asked.randomMoves == MatchConfig.UNSET && asked.deterministicPlayers() > 0) {
      setup = setupOf(asked, new Openings(setup.config).enoughRandomMoves());
    }
    return new Study(core, setup, progress).playAll();
  }

  private static MatchSetup setupOf(MatchConfig asked, int randomMoves) {
    return new MatchSetup(
        asked.with(
            next -> {
              next.singleGames = true;
              next.keepRecords = true;
              next.randomMoves = randomMoves;
            }));
  }

  private Findings playAll() {
    StudyTally tally = new StudyTally(setup);
    while (tally.games() < setup.config.games) {
      int first = tally.games();
      List<Outcome> block = play(first, Math.min(setup.config.games, first + BLOCK_GAMES));
      if (block == null) {
        tally = new StudyTally(setup);
        continue;
      }
      for (Outcome outcome : block) {
        count(outcome, tally);
        progress.accept((first + block.size() + (double) tally.games()) / 2 / setup.config.games);
      }
    }
    meter.touch();
    return new Findings(tally, setup.config.randomMoves, setup.selfContained(), meter.report());
  }

  private void count(Outcome outcome, StudyTally tally) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the study was interrupted");
    }
    try {
      tally.add(outcome);
    } catch (RuntimeException e) {
      throw placed(e, tally.games());
    }
  }

  private RuntimeException placed(Throwable failure, int game) {
    failure.addSuppressed(
        new FailureSite("in game " + game + " of the study with seed " + setup.config.seed));
    return Threads.unchecked(failure);
  }

  /** Returns these games, or null if a device turns out to have given wrong answers. */
  private @Nullable List<Outcome> play(int first, int end) {
    MatchSetup block = new MatchSetup(setup.config.with(next -> next.games = end));
    List<Outcome> outcomes =
        GameSource.playAll(
            block,
            first,
            core,
            meter,
            arrived -> progress.accept((first + arrived / 2.0) / setup.config.games));
    Throwable failure = outcomes == null ? null : outcomes.get(outcomes.size() - 1).failure;
    if (outcomes != null && failure != null) {
      throw placed(failure, first + outcomes.size() - 1);
    }
    return outcomes;
  }
}
