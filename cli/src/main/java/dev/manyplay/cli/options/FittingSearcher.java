package dev.manyplay.cli.options;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Task;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Searcher;
import dev.manyplay.search.Strategy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Plays a timed strategy as it was given for as long as a device builds, and then as fitted. One
 * thread at a time.
 */
final class FittingSearcher implements Searcher {
  /** Long enough to load kernels that are in the cache. */
  private static final long BUILD_WAIT_SECONDS = 3;

  private final Engine engine;
  private final Task<Strategy> fitting;
  private final CompletableFuture<Strategy> firstWait;
  private final Consumer<Strategy> announce;
  private Searcher current;
  private boolean fitted;

  FittingSearcher(Engine engine, Strategy given, Game position, Consumer<Strategy> announce) {
    this.engine = engine;
    this.announce = announce;
    current = engine.searcher(given);
    fitting = engine.fit(position, given);
    boolean builds = engine.devices().stream().anyMatch(device -> !device.backend().equals("jvm"));
    firstWait =
        !builds
            ? fitting
            : fitting.copy().completeOnTimeout(given, BUILD_WAIT_SECONDS, TimeUnit.SECONDS);
  }

  @Override
  public SearchResult search(Game position) {
    return ready().search(position);
  }

  @Override
  public CompletableFuture<SearchResult> start(Game position) {
    return ready().start(position);
  }

  @Override
  public CompletableFuture<Void> ponder(Game position) {
    return fitting.isDone() ? ready().ponder(position) : CompletableFuture.completedFuture(null);
  }

  @Override
  public void stop() {
    current.stop();
  }

  @Override
  public void played(int move) {
    current.played(move);
  }

  /** Once the measuring has begun, a search would spoil it, and so waits for its end. */
  private Searcher ready() {
    firstWait.join();
    if (!fitted && (fitting.isDone() || fitting.progress() > 0)) {
      Strategy strategy = fitting.join();
      announce.accept(strategy);
      current = engine.searcher(strategy);
      fitted = true;
    }
    return current;
  }
}
