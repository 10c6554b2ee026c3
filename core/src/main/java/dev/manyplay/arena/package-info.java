/**
 * Matches and their statistics. A <em>challenger</em> plays a <em>champion</em> in <em>rounds</em>
 * of one game for each seat.
 */
package dev.manyplay.arena;
