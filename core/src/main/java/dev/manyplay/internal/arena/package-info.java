/**
 * Matches. Devices play whole games of <em>self-contained</em> players, which need neither a clock
 * nor a call; the host plays the others. The {@code Referee} tallies games in their order and keeps
 * the journal.
 */
package dev.manyplay.internal.arena;
