package dev.manyplay.cli;

import dev.manyplay.Game;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The GAME argument and the options that go with it. */
final class GameOptions {
  @Parameters(
      index = "0",
      paramLabel = "GAME",
      description =
          "connect4, othello, hex, yinsh, clans, pig or hearts; a .java file; or a class name.")
  String name;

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

  /** Loads the game and returns its starting position. Each call loads a user's class anew. */
  Game start() throws IOException {
    return GameConstructor.construct(GameLoader.load(name, classPath), parameters);
  }
}
