/**
 * The contract that a game implements ({@link dev.manyplay.Game}), and the {@link
 * dev.manyplay.Engine} that plays it.
 *
 * <p>A <em>position</em> is an instance of a game. A <em>rollout</em>, or playout, plays one to its
 * end at random. A <em>ply</em> is one move, by a player or by chance.
 */
package dev.manyplay;
