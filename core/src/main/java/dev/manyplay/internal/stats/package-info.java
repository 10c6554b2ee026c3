/** The likelihoods behind Elo and the sequential test. */
package dev.manyplay.internal.stats;
