package dev.manyplay.search;

import java.util.concurrent.CompletionStage;

/**
 * Scores a search's leaves in place of rollouts, with a network for instance. It may also give
 * priors alone, and leave the scores to rollouts.
 *
 * <p>A search or match never calls it from two threads at once, but does call it again before
 * earlier stages have completed. A search is repeatable if each leaf's values depend on that leaf
 * alone.
 */
@FunctionalInterface
public interface Evaluator {
  /**
   * Starts on a batch, and returns a stage that completes once every leaf has its values. Time
   * spent inside this call can overrun a time budget; time until the stage completes cannot.
   */
  CompletionStage<?> evaluate(Leaves leaves);
}
