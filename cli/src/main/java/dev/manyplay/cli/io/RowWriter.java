package dev.manyplay.cli.io;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** Streams a command's rows in one of the output formats, to standard output or a file. */
public final class RowWriter implements Closeable {
  /** How results are written. */
  public enum Format {
    TABLE,
    JSON,
    CSV
  }

  private final Writer out;
  private final @Nullable AtomicFile file;

  /** Holds JSON back from standard output, because half an object is of no use to a program. */
  private final @Nullable Spool spool;

  private final Format format;
  private final String key;
  private final TextTable table;
  private @Nullable CsvWriter csv;
  private @Nullable JsonGenerator json;
  private long rows;

  /**
   * Writes to {@code file} if there is one, and else to {@code stdout}.
   *
   * @param key the name of the rows' array in JSON
   */
  public RowWriter(Format format, String key, PrintWriter stdout, @Nullable AtomicFile file) {
    this.format = format;
    this.key = key;
    this.file = file;
    spool = file == null && format == Format.JSON ? new Spool(stdout) : null;
    out = file != null ? file.writer() : spool != null ? spool : stdout;
    table = new TextTable(out);
  }

  /** Returns whether people will read the output, so that rows may be worded for them. */
  public boolean isTable() {
    return format == Format.TABLE;
  }

  public boolean isJson() {
    return format == Format.JSON;
  }

  public void row(NamedValues row) throws IOException {
    switch (format) {
      case TABLE -> table.row(row);
      case JSON -> Json.write(json(), row);
      case CSV -> {
        csv = csv == null ? new CsvWriter(out) : csv;
        csv.row(row);
      }
    }
    if (++rows % 4096 == 0 && out instanceof PrintWriter stdout && stdout.checkError()) {
      throw new IOException("cannot write to standard output");
    }
  }

  /** Writes a line for people, after the rows so far. JSON and CSV leave it out. */
  public void text(String line) throws IOException {
    if (isTable()) {
      table.finish();
      out.append(line).append(System.lineSeparator());
    }
  }

  /** Completes the output. JSON gets the members of {@code summary} beside the rows. */
  public void finish(NamedValues summary) throws IOException {
    table.finish();
    if (isJson()) {
      try (JsonGenerator generator = json()) {
        generator.writeEndArray();
        Json.writeMembers(generator, summary);
        generator.writeEndObject();
        generator.writeRaw('\n');
      }
    }
    out.flush();
    if (spool != null) {
      spool.release();
    }
    if (file != null) {
      file.commit();
    }
  }

  private JsonGenerator json() throws IOException {
    if (json == null) {
      json = Json.generator(out);
      json.writeStartObject();
      json.writeArrayFieldStart(key);
    }
    return json;
  }

  @Override
  public void close() throws IOException {
    if (spool != null) {
      spool.close();
    }
    if (file != null) {
      file.close();
    }
  }
}
