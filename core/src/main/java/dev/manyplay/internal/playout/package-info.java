/**
 * What the rules reach through {@code Moves} and {@code Playout}: the random stream, the list of
 * legal moves, and the personality <em>priors</em>. Devices run all of it.
 */
package dev.manyplay.internal.playout;
