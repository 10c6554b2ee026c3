package dev.manyplay.cli.commands;

import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.options.JsonOption;
import dev.manyplay.learn.Network;
import dev.manyplay.swarm.Controller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Writes a network as an ONNX model that gives the same outputs.")
final class ExportCommand extends Subcommand {
  @Parameters(
      paramLabel = "FILE",
      description = "The network, such as run/champion.safetensors, or a controller.")
  Path file;

  @Option(names = "--onnx", required = true, paramLabel = "OUT", description = "The file to write.")
  Path onnx = Path.of("");

  @Mixin JsonOption json = new JsonOption();

  private record Exported(String description, long checksum) {}

  @Override
  int run(Console console) throws IOException {
    if (onnx.toString().endsWith(".safetensors")
        || (Files.exists(onnx) && Files.isSameFile(file, onnx))) {
      throw new IllegalArgumentException(
          "--onnx " + onnx + " names a network's own file; use a name such as network.onnx");
    }
    Exported network = export();
    if (json.enabled) {
      json.print(
          console,
          new NamedValues()
              .put("file", file.toString())
              .put("onnx", onnx.toString())
              .put("checksum", HexFormat.of().toHexDigits(network.checksum())));
    } else {
      console.out().println("Wrote " + onnx + " from the " + network.description() + ".");
    }
    return DONE;
  }

  private Exported export() throws IOException {
    Network network;
    try {
      network = Network.load(file);
    } catch (IllegalArgumentException refusal) {
      if (!String.valueOf(refusal.getMessage()).contains("format is \"manyplay-controller\"")) {
        throw refusal;
      }
      Controller controller = Controller.load(file);
      controller.exportOnnx(onnx);
      return new Exported(controller.toString(), controller.checksum());
    }
    network.exportOnnx(onnx);
    return new Exported(network.toString(), network.checksum());
  }
}
