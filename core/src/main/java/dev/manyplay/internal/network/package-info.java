/**
 * A network for a game. An <em>observation</em> is the words that describe a position to the player
 * who moves; an <em>encoding</em> turns it into the inputs of the layers, and gives each move and
 * value its output; a <em>model</em> is an encoding with weights. A <em>survey</em> plays seeded
 * <em>lines</em> of a game to find its encoding; a line's <em>image</em> has each move mapped by a
 * symmetry. A <em>signature</em> lets a network know its game again, by stored positions called
 * <em>probes</em>.
 */
package dev.manyplay.internal.network;
