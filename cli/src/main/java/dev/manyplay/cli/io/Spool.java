package dev.manyplay.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Keeps text until it is released: a little in memory, and more in a temporary file. */
final class Spool extends Writer {
  private static final int MOST_IN_MEMORY = 1 << 20;

  private final Writer destination;
  private Writer held = new StringWriter();
  private @Nullable FileChannel file;

  Spool(Writer destination) {
    this.destination = destination;
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    held.write(text, offset, length);
    if (held instanceof StringWriter memory && memory.getBuffer().length() > MOST_IN_MEMORY) {
      Path path = Files.createTempFile("manyplay", null);
      file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
      held = new OutputStreamWriter(new NamedOutput(path, Channels.newOutputStream(file)), UTF_8);
      held.append(memory.getBuffer());
    }
  }

  /** Passes all the text on. */
  void release() throws IOException {
    if (file == null) {
      destination.write(held.toString());
    } else {
      held.flush();
      Channels.newReader(file.position(0), UTF_8).transferTo(destination);
    }
    destination.flush();
  }

  @Override
  public void flush() {}

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
