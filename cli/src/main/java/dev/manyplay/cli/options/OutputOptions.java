package dev.manyplay.cli.options;

import dev.manyplay.cli.io.AtomicFile;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.RowWriter;
import dev.manyplay.cli.io.RowWriter.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The format and place of a result that has rows. */
public final class OutputOptions {
  @Option(names = "--json", order = 300, description = "Print one JSON object.")
  boolean json;

  @Option(names = "--csv", order = 301, description = "Print the rows as CSV.")
  boolean csv;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FILE",
      order = 302,
      description = "Write to a file, whole or not at all. A .json or .csv name sets the format.")
  @Nullable Path file;

  /** Opens the output for rows that JSON holds under {@code key}. */
  public RowWriter open(Console console, String key) throws IOException {
    Format format = format();
    boolean stdout = file == null || file.toString().equals("-");
    return new RowWriter(
        format, key, console.out(), file == null || stdout ? null : AtomicFile.create(file));
  }

  private Format format() {
    if (json && csv) {
      throw new IllegalArgumentException("give --json or --csv, not both");
    }
    String name = json || csv || file == null ? "" : file.toString().toLowerCase(Locale.ROOT);
    if (json || name.endsWith(".json")) {
      return Format.JSON;
    }
    return csv || name.endsWith(".csv") ? Format.CSV : Format.TABLE;
  }
}
