package dev.manyplay.search;

import dev.manyplay.Game;
import java.util.concurrent.CompletableFuture;

/**
 * One strategy and the tree that it keeps from move to move. Any thread may call any method;
 * searches run one after another. It holds only heap memory. Only the library implements it.
 */
public interface Searcher {
  /**
   * Searches on the calling thread, leaving the position as it was.
   *
   * @throws IllegalArgumentException if the game is over or chance is to move
   * @throws dev.manyplay.UnsupportedGameException if a position cannot be copied, or the game
   *     cannot run on the devices that were asked for
   * @throws java.util.concurrent.CancellationException on an interrupt
   */
  SearchResult search(Game position);

  /** Copies the position, and searches in the background. Cancelling the future ends the search. */
  CompletableFuture<SearchResult> start(Game position);

  /** Ends the latest search early, with the result that it has so far. */
  void stop();

  /**
   * Reports a move made, by any seat or by chance, since the position last searched. The next
   * search keeps the subtree of those moves if they do lead to its position, and otherwise starts
   * afresh.
   */
  void played(int move);
}
