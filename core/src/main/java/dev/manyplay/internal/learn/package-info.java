/**
 * Learning by self-play. A <em>cycle</em> plays a few moves in every game, and then makes
 * <em>updates</em> from the <em>samples</em> of the latest cycles, which are the <em>replay
 * window</em>. A <em>round</em> is some cycles and a <em>gate</em>: the match that decides whether
 * the new network replaces the <em>champion</em>.
 */
package dev.manyplay.internal.learn;
