package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.internal.state.DeferredCopy;
import java.util.concurrent.atomic.AtomicBoolean;

/** A search as it was asked for. */
final class SearchRequest {
  final long startNanos = System.nanoTime();
  final DeferredCopy<Game> position;

  /** The strategy with this search's budget. */
  final SearchConfig config;

  /** The moves that lead to the position from that of the search before. */
  final int[] movesSince;

  final boolean pondering;
  volatile boolean stopped;

  private final AtomicBoolean claimed = new AtomicBoolean();

  SearchRequest(Game position, SearchConfig config, int[] movesSince, boolean pondering) {
    this.position = new DeferredCopy<>(position);
    this.config = config;
    this.movesSince = movesSince;
    this.pondering = pondering;
  }

  /** Returns true to the first caller only: the thread that runs it, or a search that skips it. */
  boolean claim() {
    return claimed.compareAndSet(false, true);
  }
}
