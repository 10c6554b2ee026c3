package dev.manyplay.cli.options;

import dev.manyplay.Game;
import dev.manyplay.cli.loading.GameConstructor;
import dev.manyplay.cli.loading.GameLoader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Where a game's class is found, and what its constructor is given. */
public final class GameClassOptions {
  @Option(
      names = {"-P", "--param"},
      paramLabel = "NAME=VALUE",
      order = 100,
      description = "An argument of the game's constructor, such as size=9 for hex. Repeatable.")
  List<String> parameters = new ArrayList<>();

  @Option(
      names = {"-cp", "--classpath", "--class-path"},
      paramLabel = "PATH",
      order = 101,
      description = "Folders and jars that hold the game's class, or what its source needs.")
  String classPath = "";

  public Game start(String name) throws IOException {
    return GameConstructor.construct(GameLoader.load(name, classPath), parameters);
  }
}
