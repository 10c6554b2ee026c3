package dev.manyplay.cli.options;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The service that the Spark module provides, so that the command line runs without Spark. */
public interface ClusterConnector {
  /** How each executor opens its engine; null stands for a default. */
  record Executors(
      Devices devices,
      String backend,
      boolean isolate,
      @Nullable Integer threads,
      @Nullable Duration longestLaunch) {}

  Engine open(String master, Executors executors, Engine.Builder driver);
}
