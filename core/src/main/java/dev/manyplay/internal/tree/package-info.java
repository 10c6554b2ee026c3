/**
 * Monte-Carlo tree search, as code that the host and devices both run. {@code Search} is the one
 * driver.
 *
 * <p>A tree is <em>open</em> if the same moves can lead to different positions, <em>guided</em> if
 * an evaluator gives priors, and <em>batched</em> if several leaves can await their scores. It is
 * <em>separate</em> if each seat learns from simulations of its own, as hidden information demands.
 * With rollouts such a tree is <em>pooled</em>: some simulations know no seat's secrets, and serve
 * all. A node is <em>proven</em> once its exact scores are known.
 */
package dev.manyplay.internal.tree;
