/**
 * Streams users' files of positions and priors. A <i>move line</i> is the moves from the start to
 * one position, as text; a <i>chunk</i> is as many positions as are held in memory at once.
 */
package dev.manyplay.cli.positions;
