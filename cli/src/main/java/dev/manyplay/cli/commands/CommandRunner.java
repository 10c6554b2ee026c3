package dev.manyplay.cli.commands;

import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.Quantities;
import java.util.Arrays;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line and runs the command that it names. */
public final class CommandRunner {
  private CommandRunner() {}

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
      console.err().print(CommandCatalog.overview());
      return Subcommand.BAD_INPUT;
    }
    String[] rest = Arrays.copyOfRange(args, 1, args.length);
    switch (args[0]) {
      case "help", "-h", "--help" -> {
        if (rest.length > 0) {
          return execute(console, rest[0], "--help");
        }
        console.out().print(CommandCatalog.overview());
        return Subcommand.DONE;
      }
      case "version", "-V", "--version" -> {
        String version = CommandRunner.class.getPackage().getImplementationVersion();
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
      Subcommand command = CommandCatalog.create(name);
      CommandLine parser =
          new CommandLine(command)
              .setCommandName("manyplay " + name)
              .setCaseInsensitiveEnumValuesAllowed(true)
              .setExpandAtFiles(false);
      Quantities.register(parser);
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
      return ErrorPrinter.report(e, console.err(), debug);
    }
  }
}
