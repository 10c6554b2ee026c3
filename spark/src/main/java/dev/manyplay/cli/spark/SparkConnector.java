package dev.manyplay.cli.spark;

import dev.manyplay.Engine;
import dev.manyplay.cli.options.ClusterConnector;
import dev.manyplay.spark.SparkEngine;

/** Opens the engine of {@code --spark}. */
public final class SparkConnector implements ClusterConnector {
  private static final String LOG_SETTINGS = "log4j2.configurationFile";

  @Override
  public Engine open(String master, Executors executors, Engine.Builder driver) {
    if (System.getProperty(LOG_SETTINGS) == null) {
      System.setProperty(LOG_SETTINGS, "classpath:dev/manyplay/cli/spark/log4j2.properties");
    }
    SparkEngine settings =
        SparkEngine.connect(master)
            .driver(driver)
            .devices(executors.devices())
            .backend(executors.backend())
            .isolate(executors.isolate());
    if (executors.threads() != null) {
      settings.hostThreads(executors.threads());
    }
    if (executors.longestLaunch() != null) {
      settings.longestLaunch(executors.longestLaunch());
    }
    return settings.open();
  }
}
