package dev.manyplay.internal.search;

import java.util.List;

/** Fills in the scores of the leaves that batches ask about. */
interface LeafEvaluator {
  /** Starts on batches that ask about some leaf, and have the same rollouts for each. */
  Call submit(List<LeafBatch> batches);

  /** Returns whether searches should share their calls, which must then be thread-safe. */
  default boolean gainsFromMerging() {
    return true;
  }

  /** Is told what a search has spent, and when it began. */
  default void searchEnded(long rollouts, long startNanos) {}

  /** Scoring under way. */
  interface Call {
    /** Returns whether the batches have their scores, waiting at most this long. */
    boolean await(long nanos);

    /** Gives up. The batches may still be written to, so they must not be used again. */
    void cancel();
  }
}
