package dev.manyplay.cli.options;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.cli.io.Console;
import java.util.Locale;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The devices of a command that can also run on a cluster. */
public final class ClusterOptions {
  @Mixin public EngineOptions local = new EngineOptions();

  @Option(
      names = "--spark",
      paramLabel = "MASTER",
      order = 230,
      description =
          "Run on a Spark cluster, such as spark://HOST:7077, or \"submitted\" under spark-submit. The options for devices then apply to each executor.")
  @Nullable String master;

  public boolean usesCluster() {
    return master != null;
  }

  public Engine open(Console console) {
    if (master == null) {
      return local.open(console);
    }
    ClusterConnector connector =
        ServiceLoader.load(ClusterConnector.class, ClusterOptions.class.getClassLoader())
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "--spark needs Spark and the module manyplay-spark on the class path; see docs/spark.md"));
    String choice = local.selection().toString();
    // The driver may lack the devices that its executors are told to use.
    Devices own = choice.equals(Devices.jvm().toString()) ? Devices.jvm() : Devices.best();
    return connector.open(
        master,
        new ClusterConnector.Executors(
            choice.equals(Devices.best().toString()) ? Devices.all() : local.selection(),
            local.backend.name.toLowerCase(Locale.ROOT),
            local.backend.isolate,
            local.threads,
            local.longestLaunch),
        local.builder().devices(own));
  }
}
