/**
 * Searches whose tree lies on the host. A {@code Pipeline} steps the driver, and sends
 * <em>batches</em> of leaves to a {@code LeafEvaluator}: rollouts on devices, or code of the user.
 */
package dev.manyplay.internal.search;
