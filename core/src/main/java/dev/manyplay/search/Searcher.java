package dev.manyplay.search;

import dev.manyplay.Game;
import java.util.List;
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

  /**
   * As {@link #search(Game)}, with another budget for this call.
   *
   * @throws IllegalArgumentException also for a policy, and for Gumbel without rollouts
   */
  default SearchResult search(Game position, Budget budget) {
    throw new UnsupportedOperationException("this searcher takes no budget");
  }

  /** As {@link #start(Game)}, with another budget for this call. */
  default CompletableFuture<SearchResult> start(Game position, Budget budget) {
    throw new UnsupportedOperationException("this searcher takes no budget");
  }

  /**
   * Grows the tree in the background while another player thinks, for the next search to keep. It
   * ends at the next {@link #played}, {@link #stop} or search, or after ten times the strategy's
   * budget. It does nothing where no tree is kept, or no player is to move.
   *
   * @return the end of pondering, which fails with what the rules throw; nobody need wait for it
   */
  default CompletableFuture<Void> ponder(Game position) {
    return CompletableFuture.completedFuture(null);
  }

  /**
   * Returns the expected continuation of each legal move in the search that ended last, in the
   * order of its {@link SearchResult#moves}. Each line begins with its move.
   */
  default List<List<Integer>> lines() {
    return List.of();
  }

  /** Ends the latest search early, with the result that it has so far. */
  void stop();

  /**
   * Reports a move made, by any seat or by chance, since the position last searched. The next
   * search keeps the subtree of those moves if they do lead to its position, and otherwise starts
   * afresh.
   */
  void played(int move);
}
