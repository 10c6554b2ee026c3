/**
 * The Go Text Protocol, version 2, from both ends. A <em>controller</em> sends commands, and an
 * <em>engine</em> answers them. A <em>vertex</em> is a move named by column and row, such as c4.
 */
package dev.manyplay.internal.gtp;
