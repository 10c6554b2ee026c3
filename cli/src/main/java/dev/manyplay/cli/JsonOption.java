package dev.manyplay.cli;

import dev.manyplay.cli.io.Fields;
import dev.manyplay.cli.io.Json;
import java.io.IOException;
import picocli.CommandLine.Option;

/** {@code --json} for a command whose result is one object. */
final class JsonOption {
  @Option(names = "--json", order = 300, description = "Print one JSON object.")
  boolean enabled;

  void print(Console console, Fields result) throws IOException {
    Json.print(console.out(), result);
  }
}
