/** Reads a line of moves, separated or run together, by the names that a game gives them. */
package dev.manyplay.internal.notation;
