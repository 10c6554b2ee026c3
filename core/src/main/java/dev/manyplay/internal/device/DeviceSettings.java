package dev.manyplay.internal.device;

import java.nio.file.Path;

/**
 * What backends need of an engine's settings.
 *
 * @param cacheFolder for built programs and driver verdicts; it may be missing or read-only
 * @param isolate whether every driver must live in a worker process
 */
public record DeviceSettings(Path cacheFolder, int hostThreads, boolean isolate) {}
