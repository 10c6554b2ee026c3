/** Follows a training while it runs: its lines in the terminal, its expected time and its page. */
package dev.manyplay.cli.train;
