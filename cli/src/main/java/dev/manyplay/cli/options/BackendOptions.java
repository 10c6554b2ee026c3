package dev.manyplay.cli.options;

import dev.manyplay.Engine;
import java.util.Locale;
import picocli.CommandLine.Option;

/** How devices are reached. */
public final class BackendOptions {
  @Option(
      names = "--backend",
      paramLabel = "NAME",
      order = 210,
      description = "opencl (default) or tornado.")
  String name = "opencl";

  @Option(names = "--isolate", order = 211, description = "Run every driver in a worker process.")
  boolean isolate;

  public Engine.Builder builder() {
    return Engine.builder().backend(name.toLowerCase(Locale.ROOT)).isolate(isolate);
  }
}
