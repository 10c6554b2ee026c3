package dev.manyplay.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.cli.io.AtomicFile;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.options.JsonOption;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.SourceVersion;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Writes a working game class to start from. It never replaces a file.")
final class NewCommand extends Subcommand {
  /** Names that the class itself needs, and words that Java allows for anything but a type. */
  private static final Set<String> TAKEN =
      Set.of(
          ("Game Moves Rules Override String StringBuilder Character permits record sealed var yield"
                  + " AtMost Playout ArrayList Collections EnumMap List Locale Map ToIntFunction Card Player Integer SuppressWarnings")
              .split(" ", -1));

  @Parameters(
      paramLabel = "NAME",
      description = "The class: MyGame, com.example.MyGame, or a path such as src/MyGame.java.")
  String name;

  @Option(
      names = "--tic-tac-toe",
      description = "Writes tic-tac-toe on an array, in place of a deck-builder on lists.")
  boolean ticTacToe;

  @Mixin JsonOption json = new JsonOption();

  @Override
  int run(Console console) throws IOException {
    Path given = Path.of(name);
    String className = String.valueOf(given.getFileName()).replaceFirst("\\.java$", "");
    int dot = className.lastIndexOf('.');
    String simpleName = className.substring(dot + 1);
    if (!SourceVersion.isName(className) || TAKEN.contains(simpleName)) {
      throw new IllegalArgumentException(
          "\"" + className + "\" cannot name a game's class; use a name such as MyGame");
    }
    Path file = given.resolveSibling(simpleName + ".java");
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new IllegalArgumentException(file + " already exists; choose another name");
    }
    String header = dot < 0 ? "" : "package " + className.substring(0, dot) + ";\n\n";
    AtomicFile.write(file, header + template().replace("$NAME", simpleName));
    if (json.enabled) {
      json.print(console, new NamedValues().put("file", file.toString()).put("class", className));
    } else {
      String argument = file.toString().contains(" ") ? "\"" + file + "\"" : file.toString();
      console
          .out()
          .println(
              "Wrote "
                  + file
                  + ", which plays "
                  + (ticTacToe ? "tic-tac-toe" : "a small deck-builder")
                  + " for now. Try:");
      console.out().println("  manyplay check " + argument);
      console.out().println("  manyplay rollout " + argument + " --rollouts 1000000");
    }
    return DONE;
  }

  private String template() throws IOException {
    try (InputStream in =
        NewCommand.class.getResourceAsStream(
            ticTacToe ? "tic-tac-toe.java.txt" : "deck-builder.java.txt")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
    }
  }
}
