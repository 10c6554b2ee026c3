package dev.manyplay.cli.commands;

import dev.manyplay.cli.io.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * One command of the program. To refuse bad input, throw {@link IllegalArgumentException} with a
 * message that names the cause and the place; {@link ErrorPrinter} prints it.
 */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    descriptionHeading = "%n",
    parameterListHeading = "%n")
abstract class Subcommand {
  static final int DONE = 0;
  static final int CHECK_FAILED = 1;
  static final int BAD_INPUT = 2;
  static final int NOT_DONE = 3;

  @Option(names = "--debug", order = 1000, description = "Print stack traces with errors.")
  boolean debug;

  @Option(
      names = {"-h", "--help"},
      order = 1001,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Does the work and returns the exit status. */
  abstract int run(Console console) throws Exception;
}
