/**
 * A network for a game. An <em>observation</em> is the words that describe a position to the player
 * who moves; an <em>encoding</em> turns it into the inputs of the layers, and gives each move and
 * value its output; a <em>model</em> is an encoding with weights.
 */
package dev.manyplay.internal.network;
