package dev.manyplay.cli;

import dev.manyplay.cli.commands.CommandRunner;
import dev.manyplay.cli.io.Console;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code manyplay} program. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.setProperty("java.util.logging.SimpleFormatter.format", "%4$s: %5$s%n");
    // The launcher sees which streams are terminals; Java can tell only for stdin with stdout.
    // A batch file cannot see it, but Java on Windows names a code page only for a console.
    boolean terminal =
        Boolean.getBoolean("manyplay.terminal")
            || ("console".equals(System.getProperty("manyplay.terminal"))
                && ownCodePage(FileDescriptor.err) != null);
    Console console =
        new Console(System.in, writer(FileDescriptor.out), writer(FileDescriptor.err), terminal);
    // What a game prints while it is being debugged must not end up among the results.
    System.setOut(System.err);
    System.exit(CommandRunner.run(console, args));
  }

  /** A Windows console has a code page of its own; files, pipes and other terminals have none. */
  private static @Nullable Charset ownCodePage(FileDescriptor stream) {
    String name = stream == FileDescriptor.err ? "stderr.encoding" : "stdout.encoding";
    String encoding = System.getProperty(name, System.getProperty("sun." + name));
    boolean codePage =
        encoding != null
            && !encoding.equals(System.getProperty("native.encoding"))
            && Charset.isSupported(encoding);
    return codePage ? Charset.forName(encoding) : null;
  }

  private static PrintWriter writer(FileDescriptor stream) {
    Charset charset = Objects.requireNonNullElse(ownCodePage(stream), StandardCharsets.UTF_8);
    return new PrintWriter(
        new BufferedWriter(new OutputStreamWriter(new StandardStream(stream), charset), 1 << 16),
        stream == FileDescriptor.err);
  }

  /** Ends the program quietly when its reader has left, as {@code head} does. */
  private static final class StandardStream extends FileOutputStream {
    private static final int KILLED_BY_SIGPIPE = 141;

    StandardStream(FileDescriptor stream) {
      super(stream);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        super.write(bytes, offset, length);
      } catch (IOException e) {
        if ("Broken pipe".equals(e.getMessage())) {
          System.exit(KILLED_BY_SIGPIPE);
        }
        throw e;
      }
    }
  }
}
