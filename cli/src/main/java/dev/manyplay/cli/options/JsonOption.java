package dev.manyplay.cli.options;

import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.Json;
import dev.manyplay.cli.io.NamedValues;
import java.io.IOException;
import picocli.CommandLine.Option;

/** {@code --json} for a command whose result is one object. */
public final class JsonOption {
  @Option(names = "--json", order = 300, description = "Print one JSON object.")
  public boolean enabled;

  public void print(Console console, NamedValues result) throws IOException {
    Json.print(console.out(), result);
  }
}
