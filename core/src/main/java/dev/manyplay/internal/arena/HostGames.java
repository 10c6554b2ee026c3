package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.gtp.Forfeit;
import dev.manyplay.internal.gtp.GtpPlayer;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.search.HostedPlayer;
import dev.manyplay.internal.search.SearchConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Plays games on the host, a thread for each in flight, where a player needs a clock or a call. */
final class HostGames implements GameSource {
  /** Games that wait on an evaluator cost a thread each, and make its batches wide. */
  private static final int UNTIMED_GAMES = 64;

  /** Ends a game that an engine has resigned or forfeited. */
  private static final class GivenUp extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient Outcome outcome;

    GivenUp(Outcome outcome) {
      this.outcome = outcome;
    }
  }

  private final MatchSetup setup;
  private final OutcomeQueue queue;
  private final EngineCore core;
  private final Meter meter;
  private final AtomicInteger next;
  private final Map<Integer, HostedPlayer> hosted = new HashMap<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final Semaphore playing = new Semaphore(1);

  private HostGames(MatchSetup setup, int first, OutcomeQueue queue, EngineCore core, Meter meter) {
    this.setup = setup;
    this.queue = queue;
    this.core = core;
    this.meter = meter;
    next = new AtomicInteger(first);
  }

  /** Starts on the games from {@code first} to the last. */
  static GameSource start(
      MatchSetup setup, int first, OutcomeQueue queue, EngineCore core, Meter meter) {
    HostGames games = new HostGames(setup, first, queue, core, meter);
    meter.touch();
    // As one of the engine's calls, it ends with the engine.
    core.inBackground(games.ended, games::playAll);
    return games;
  }

  @Override
  public boolean hasEnded() {
    try {
      return ended.getNow(false);
    } catch (CompletionException e) {
      throw Threads.unchecked(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  /** Waits for the games' threads, so that no evaluator is called after the match has returned. */
  @Override
  public void stop() {
    ended.cancel(true);
    playing.acquireUninterruptibly();
    meter.touch();
  }

  private boolean playAll() {
    if (!playing.tryAcquire()) {
      return false;
    }
    List<Thread> threads = new ArrayList<>();
    try {
      checkWanted();
      seatPlayers();
      int count = Math.min(gamesInFlight(), setup.config.games - next.get());
      for (int i = 0; i < count; i++) {
        threads.add(Threads.daemon("game-" + i, this::playSome));
        threads.get(i).start();
      }
      for (Thread thread : threads) {
        thread.join();
      }
      return true;
    } catch (InterruptedException e) {
      throw new CancellationException("the match was interrupted");
    } finally {
      threads.forEach(Thread::interrupt);
      threads.forEach(thread -> Threads.join(thread, () -> false));
      playing.release();
    }
  }

  private void seatPlayers() {
    Game start = States.copy(setup.config.openings.get(0));
    for (int player = 0; player < 2; player++) {
      SearchConfig search = setup.players.get(player);
      if (!setup.inLanes(search) && !setup.config.engines.containsKey(player)) {
        hosted.put(player, new HostedPlayer(core, meter, search, setup.config.seed, start, hosted));
      }
    }
  }

  /** Timed searches share the machine, so too many at once would leave each with little. */
  private int gamesInFlight() {
    if (setup.config.gamesInFlight > 0) {
      return setup.config.gamesInFlight;
    }
    int engines = setup.config.engines.size();
    if (setup.players.stream().filter(search -> search.nanos > 0).count() > engines) {
      return Math.max(1, core.hostThreads() / 4);
    }
    return engines > 0 ? core.hostThreads() : UNTIMED_GAMES;
  }

  private void playSome() {
    Map<Integer, GtpPlayer> engines = new HashMap<>();
    setup.config.engines.forEach(
        (player, seated) -> engines.put(player, new GtpPlayer(seated.engine(), seated.board())));
    try {
      HostGameRunner runner = new HostGameRunner(setup);
      for (int game = next.getAndIncrement();
          game < setup.config.games;
          game = next.getAndIncrement()) {
        Outcome outcome = play(runner, game, engines);
        queue.put(new OutcomeQueue.Delivery(OutcomeQueue.HOST, game, List.of(outcome)));
        if (outcome.failure != null) {
          next.set(setup.config.games);
        }
      }
    } catch (RuntimeException | Error e) {
      ended.completeExceptionally(e);
    } finally {
      engines.values().forEach(GtpPlayer::close);
    }
  }

  private Outcome play(HostGameRunner runner, int game, Map<Integer, GtpPlayer> engines) {
    try {
      return runner.play(
          game,
          this::checkWanted,
          new HostGameRunner.Players() {
            @Override
            public HostedPlayer.Choice choose(int player, Game position, long key, int[] moves) {
              GtpPlayer engine = engines.get(player);
              return engine == null
                  ? Objects.requireNonNull(hosted.get(player)).choose(position, key)
                  : ask(engine, player, game, moves);
            }

            @Override
            public void searchedInKernel(long simulations, long sinceNanos) {
              meter.ranOnHost(simulations, sinceNanos, System.nanoTime());
            }
          });
    } catch (GivenUp given) {
      return given.outcome;
    } catch (CancellationException e) {
      throw e;
    } catch (RuntimeException thrownInSearch) {
      return new Outcome(thrownInSearch);
    }
  }

  private static HostedPlayer.Choice ask(GtpPlayer engine, int player, int game, int[] moves) {
    try {
      OptionalInt move = engine.choose(game, moves);
      return new HostedPlayer.Choice(
          move.orElseThrow(() -> new GivenUp(Outcome.lostBy(player, moves, null))), 0);
    } catch (Forfeit forfeit) {
      throw new GivenUp(Outcome.lostBy(player, moves, forfeit.getMessage()));
    }
  }

  private void checkWanted() {
    if (ended.isDone()) {
      throw new CancellationException("the match has ended");
    }
  }
}
