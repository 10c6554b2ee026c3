package dev.manyplay.cli;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code manyplay} program. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.setProperty("java.util.logging.SimpleFormatter.format", "%4$s: %5$s%n");
    // The launcher sees which streams are terminals; Java can tell only for stdin with stdout.
    boolean terminal = Boolean.getBoolean("manyplay.terminal");
    Console console =
        new Console(System.in, writer(FileDescriptor.out), writer(FileDescriptor.err), terminal);
    // What a game prints while it is being debugged must not end up among the results.
    System.setOut(System.err);
    System.exit(run(console, args));
  }

  /** Runs one command line and returns its exit status. */
  public static int run(Console console, String... args) {
    try {
      int status = dispatch(console, args);
      if (console.out().checkError() && status == Subcommand.DONE) {
        console.err().println("error: cannot write to standard output");
        return Subcommand.NOT_DONE;
      }
      return status;
    } finally {
      console.out().flush();
      console.err().flush();
    }
  }

  private static int dispatch(Console console, String[] args) {
    if (args.length == 0) {
      console.err().print(Commands.overview());
      return Subcommand.BAD_INPUT;
    }
    String[] rest = Arrays.copyOfRange(args, 1, args.length);
    switch (args[0]) {
      case "help", "-h", "--help" -> {
        if (rest.length > 0) {
          return execute(console, rest[0], "--help");
        }
        console.out().print(Commands.overview());
        return Subcommand.DONE;
      }
      case "version", "-V", "--version" -> {
        String version = Main.class.getPackage().getImplementationVersion();
        console.out().println("manyplay " + Objects.requireNonNullElse(version, "(unpackaged)"));
        return Subcommand.DONE;
      }
      default -> {
        return execute(console, args[0], rest);
      }
    }
  }

  private static int execute(Console console, String name, String... args) {
    boolean debug = false;
    try {
      Subcommand command = Commands.create(name);
      CommandLine parser =
          new CommandLine(command)
              .setCommandName("manyplay " + name)
              .setCaseInsensitiveEnumValuesAllowed(true)
              .setExpandAtFiles(false);
      Converters.register(parser);
      if (parser.parseArgs(args).isUsageHelpRequested()) {
        parser.usage(console.out(), CommandLine.Help.Ansi.OFF);
        return Subcommand.DONE;
      }
      debug = command.debug;
      return command.run(console);
    } catch (ParameterException e) {
      console.err().println("error: " + e.getMessage());
      UnmatchedArgumentException.printSuggestions(e, console.err());
      console.err().println("Run 'manyplay " + name + " --help' for the options.");
      return Subcommand.BAD_INPUT;
    } catch (Exception | LinkageError | VirtualMachineError | AssertionError e) {
      console.out().flush();
      return Failures.report(e, console.err(), debug);
    }
  }

  private static PrintWriter writer(FileDescriptor stream) {
    // A Windows console has a code page of its own; files, pipes and other terminals get UTF-8.
    String name = stream == FileDescriptor.err ? "stderr.encoding" : "stdout.encoding";
    String encoding = System.getProperty(name, System.getProperty("sun." + name));
    boolean codePage =
        encoding != null
            && !encoding.equals(System.getProperty("native.encoding"))
            && Charset.isSupported(encoding);
    Charset charset = codePage ? Charset.forName(encoding) : StandardCharsets.UTF_8;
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
