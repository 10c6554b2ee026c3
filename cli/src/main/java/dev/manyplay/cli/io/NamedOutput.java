package dev.manyplay.cli.io;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/** A file's stream whose failures name the file, which the system's own messages do not. */
final class NamedOutput extends FilterOutputStream {
  private final Path name;

  NamedOutput(Path name, OutputStream file) {
    super(file);
    this.name = name;
  }

  /** Returns a failure that names this file, and not a temporary one in its place. */
  static IOException failure(Path name, IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return new AccessDeniedException(name.toString());
    }
    String reason = cause instanceof FileSystemException e ? e.getReason() : cause.getMessage();
    return new IOException(
        "cannot write " + name + ": " + (reason == null ? cause : reason), cause);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw failure(name, e);
    }
  }
}
