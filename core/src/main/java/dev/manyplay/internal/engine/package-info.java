/**
 * What an engine gives the work that runs on it: its scheduler, its host threads, the cache of
 * kernels, and the recovery of exceptions from the rules.
 */
package dev.manyplay.internal.engine;
