package dev.manyplay.internal.spark;

import dev.manyplay.Report;
import org.jspecify.annotations.Nullable;

/**
 * What a task returns, in the library's classes alone.
 *
 * @param lanes that fill the executor's devices; 0 if it has not opened them
 * @param value the result, or else what the work threw, as a graph; empty if that cannot travel
 * @param failure the text of what the work threw, if it did
 */
@SuppressWarnings("ArrayRecordComponent")
record Answer(String executor, int lanes, Report report, byte[] value, @Nullable String failure) {}
