/**
 * What the rules reach through {@code Moves}, {@code Playout}, {@code Features} and {@code
 * Symmetries}: the random stream, the list of legal moves, the personality <em>priors</em>, and a
 * network's inputs. Devices run all but the symmetries.
 */
package dev.manyplay.internal.playout;
