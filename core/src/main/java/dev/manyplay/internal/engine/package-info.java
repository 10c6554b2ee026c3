/**
 * What an engine gives the work that runs on it: its scheduler, its host threads, the cache of
 * kernels, and the recovery of exceptions from the rules. With a <i>cluster</i>, it hands long work
 * as <i>tasks</i> to the engines of other processes, the <i>executors</i>.
 */
package dev.manyplay.internal.engine;
