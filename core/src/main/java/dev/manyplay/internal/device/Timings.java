package dev.manyplay.internal.device;

import java.io.Serializable;

/**
 * The time that a device spent on a list of commands, by its own clock where that can be believed.
 * For a repeated list that takes well under a millisecond, it may be the time of a recent repeat.
 */
public record Timings(long kernelNanos, long transferNanos) implements Serializable {}
