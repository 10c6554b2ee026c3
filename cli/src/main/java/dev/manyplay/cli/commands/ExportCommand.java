package dev.manyplay.cli.commands;

import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.options.JsonOption;
import dev.manyplay.learn.Network;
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
  @Parameters(paramLabel = "FILE", description = "The network, such as run/champion.safetensors.")
  Path file;

  @Option(names = "--onnx", required = true, paramLabel = "OUT", description = "The file to write.")
  Path onnx = Path.of("");

  @Mixin JsonOption json = new JsonOption();

  @Override
  int run(Console console) throws IOException {
    Network network = Network.load(file);
    if (onnx.toString().endsWith(".safetensors")
        || (Files.exists(onnx) && Files.isSameFile(file, onnx))) {
      throw new IllegalArgumentException(
          "--onnx " + onnx + " names a network's own file; use a name such as network.onnx");
    }
    network.exportOnnx(onnx);
    if (json.enabled) {
      json.print(
          console,
          new NamedValues()
              .put("file", file.toString())
              .put("onnx", onnx.toString())
              .put("checksum", HexFormat.of().toHexDigits(network.checksum())));
    } else {
      console.out().println("Wrote " + onnx + " from the " + network + ".");
    }
    return DONE;
  }
}
