package dev.manyplay.cli.options;

import dev.manyplay.DeviceInfo;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Sharding;
import dev.manyplay.cli.io.Console;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The devices that do the work. None of these options changes a result. */
public final class EngineOptions {
  public static final String GPU_ADVICE =
      "To use a GPU, install its maker's driver with OpenCL support (see docs/drivers.md).";

  @Option(
      names = {"-d", "--devices"},
      paramLabel = "WHICH",
      order = 200,
      description = "best, all, gpu, jvm, or ids such as opencl:0,jvm (default: ${DEFAULT-VALUE}).")
  String devices;

  @Option(
      names = "--sharding",
      paramLabel = "HOW",
      order = 201,
      description = "balanced (default) or round-robin.")
  Sharding sharding = Sharding.BALANCED;

  @Mixin BackendOptions backend = new BackendOptions();

  @Option(
      names = "--threads",
      paramLabel = "N",
      order = 220,
      description = "Threads of the JVM device (default: one for each core).")
  public @Nullable Integer threads;

  @Option(
      names = "--longest-launch",
      paramLabel = "TIME",
      order = 221,
      description = "Size launches to end within this time (default: 50ms).")
  @Nullable Duration longestLaunch;

  public EngineOptions() {
    this("best");
  }

  public EngineOptions(String defaultDevices) {
    devices = defaultDevices;
  }

  /** Returns a builder with all these options set. */
  public Engine.Builder builder() {
    Engine.Builder builder = backend.builder().devices(selection()).sharding(sharding);
    if (threads != null) {
      builder.hostThreads(threads);
    }
    if (longestLaunch != null) {
      builder.longestLaunch(longestLaunch);
    }
    return builder;
  }

  /** Returns a builder with these options, for other devices than they select. */
  public Engine.Builder builder(List<String> ids) {
    return builder().devices(Devices.of(ids.toArray(String[]::new)));
  }

  /** Returns the devices that an engine with these options uses. */
  public List<DeviceInfo> chosen(Console console) {
    try (Engine engine = open(console)) {
      return engine.devices();
    }
  }

  /** Opens the engine, and tells the user if it found nothing better than the JVM. */
  public Engine open(Console console) {
    Engine engine = builder().open();
    if (!devices.toLowerCase(Locale.ROOT).contains("jvm")
        && engine.devices().stream().allMatch(device -> device.id().equals("jvm"))) {
      console.note(
          "no usable GPU, so this runs on JVM threads; 'manyplay devices' lists what was found.");
      console.note(GPU_ADVICE);
    }
    return engine;
  }

  Devices selection() {
    String choice = devices.strip().toLowerCase(Locale.ROOT);
    return switch (choice) {
      case "best" -> Devices.best();
      case "all" -> Devices.all();
      case "gpu", "gpus" -> Devices.gpus();
      default -> Devices.of(choice.split("\\s*,\\s*", -1));
    };
  }
}
