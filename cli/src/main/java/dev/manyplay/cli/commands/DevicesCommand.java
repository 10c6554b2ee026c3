package dev.manyplay.cli.commands;

import dev.manyplay.DeviceInfo;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.RowWriter;
import dev.manyplay.cli.options.BackendOptions;
import dev.manyplay.cli.options.EngineOptions;
import dev.manyplay.cli.options.OutputOptions;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Lists this machine's devices, and gives a reason for each one left out.")
final class DevicesCommand extends Subcommand {
  @Mixin BackendOptions backend;
  @Mixin OutputOptions output;

  @Override
  int run(Console console) throws IOException {
    try (RowWriter out = output.open(console, "devices")) {
      List<DeviceInfo> devices = backend.builder().discover();
      for (DeviceInfo device : devices) {
        out.row(out.isTable() ? forPeople(device) : forPrograms(device));
      }
      for (DeviceInfo device : devices) {
        if (!device.usable()) {
          out.text("%n%s is left out: %s".formatted(device.id(), device.reason()));
        }
      }
      if (devices.stream().noneMatch(device -> device.gpu() && device.usable())) {
        out.text("%nThere is no usable GPU. %s".formatted(EngineOptions.GPU_ADVICE));
      }
      out.finish(new NamedValues());
    }
    return DONE;
  }

  private static NamedValues forPeople(DeviceInfo device) {
    boolean known = device.memoryBytes() > 0;
    return new NamedValues()
        .put("id", device.id())
        .put("name", device.name())
        .put("kind", device.gpu() ? "GPU" : known ? "CPU" : "")
        .put("GiB", known ? String.format(Locale.ROOT, "%.1f", device.memoryBytes() / 0x1p30) : "")
        .put("usable", !device.usable() ? "no" : device.isolated() ? "in a worker" : "yes")
        .put("driver", device.driver());
  }

  private static NamedValues forPrograms(DeviceInfo device) {
    return new NamedValues()
        .put("id", device.id())
        .put("name", device.name())
        .put("backend", device.backend())
        .put("usable", device.usable())
        .put("reason", device.reason())
        .put("gpu", device.gpu())
        .put("memoryBytes", device.memoryBytes())
        .put("isolated", device.isolated())
        .put("driver", device.driver());
  }
}
